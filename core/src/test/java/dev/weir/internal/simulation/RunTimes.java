package dev.weir.internal.simulation;

import java.util.Random;

/** Distributions with a mean of 1. */
public enum RunTimes {
    CONSTANT,
    UNIFORM,
    EXPONENTIAL,
    LOG_NORMAL,
    /** With a shape of 1.5, so with no finite variance. */
    PARETO,
    /** One task in ten takes 1,000 times as long as the others. */
    TENTH_SLOW,
    HUNDREDTH_SLOW;

    double draw(Random random) {
        return switch (this) {
            case CONSTANT -> 1;
            case UNIFORM -> random.nextDouble(0.5, 1.5);
            case EXPONENTIAL -> random.nextExponential();
            case LOG_NORMAL -> Math.exp(1.5 * random.nextGaussian() - 1.125);
            case PARETO -> Math.pow(1 - random.nextDouble(), -1 / 1.5) / 3;
            case TENTH_SLOW -> (random.nextInt(10) == 0 ? 1000 : 1) / 100.9;
            case HUNDREDTH_SLOW -> (random.nextInt(100) == 0 ? 1000 : 1) / 10.99;
        };
    }
}
