package dev.weir.benchmarks.sharing;

import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One contender under one mix of groups: 5 seconds of warm-up, 8 measured, and 1 in which the last tasks can end. */
record Trial(int threads, List<Source> sources) {

    private static final long FROM = TimeUnit.SECONDS.toNanos(5);
    private static final long TO = TimeUnit.SECONDS.toNanos(13);
    private static final long END = TimeUnit.SECONDS.toNanos(14);

    Trial run(Contender contender, IntUnaryOperator split) {
        var setup = contender.start(threads, sources.size(), group -> sources.get(group).priority, split);
        var executors =
                IntStream.range(0, sources.size()).mapToObj(setup.executorOf()).toList();
        var random = new Random(1);
        long origin = System.nanoTime();
        while (System.nanoTime() - origin < END) {
            long next = END;
            for (int group = 0; group < sources.size(); group++) {
                next = Math.min(next, sources.get(group).submitDue(executors.get(group), random, origin, FROM, TO));
            }
            LockSupport.parkNanos(next - (System.nanoTime() - origin));
        }
        setup.stop();
        return this;
    }

    Trial only(int from, int to) {
        return new Trial(threads, sources.subList(from, to));
    }

    double succeededPercent() {
        return 100.0
                * latencies().length
                / sources.stream().mapToLong(Source::offered).sum();
    }

    double percentWithin(double millis) {
        return 100.0
                * LongStream.of(latencies())
                        .filter(nanos -> nanos <= millis * 1e6)
                        .count()
                / sources.stream().mapToLong(Source::offered).sum();
    }

    /** Of the tasks that ended in time; not a number if none did. */
    double p99Millis() {
        long[] sorted = latencies();
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length * 99 / 100] / 1e6;
    }

    double busyPercent() {
        return 100.0 * sources.stream().mapToLong(Source::busyNanos).sum() / (TO - FROM) / threads;
    }

    double perSecond() {
        return sources.stream().mapToLong(Source::finished).sum() * 1e9 / (TO - FROM);
    }

    private long[] latencies() {
        return sources.stream()
                .flatMap(source -> source.latencies().stream())
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
    }
}
