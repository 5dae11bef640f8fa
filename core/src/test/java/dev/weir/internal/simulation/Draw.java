package dev.weir.internal.simulation;

import dev.weir.testing.Effort;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The choices that make up one workload. */
public final class Draw {

    private final SplittableRandom random;

    public Draw(long seed) {
        random = new SplittableRandom(seed);
    }

    /** {@code -Deffort} multiplies their number, and {@code -Dseed} gives the first. */
    public static LongStream seeds(int usual) {
        long first = Long.getLong("seed", 0);
        return LongStream.range(first, first + Effort.times(usual));
    }

    /** Each doubling is equally likely. */
    public double between(double least, double most) {
        return least * Math.pow(most / least, random.nextDouble());
    }

    public int count(int least, int most) {
        return (int) between(least, most + 1);
    }

    public boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
