package dev.weir.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The processor time that the host of this Linux machine has taken from it, and all its processor time, in ticks. */
record Steal(long stolen, long total) {

    /** Of the columns of {@code /proc/stat}, steal is the eighth. The later ones count guests' time a second time. */
    private static final int COLUMNS = 8;

    static Steal soFar() {
        try {
            String allProcessors = Files.readAllLines(Path.of("/proc/stat")).get(0);
            long[] ticks = Arrays.stream(allProcessors.split(" +"))
                    .skip(1)
                    .limit(COLUMNS)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Steal(ticks[COLUMNS - 1], Arrays.stream(ticks).sum());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the steal time, which only Linux reports", e);
        }
    }

    double percentSince(Steal earlier) {
        return 100.0 * (stolen - earlier.stolen) / (total - earlier.total);
    }
}
