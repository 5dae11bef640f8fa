package dev.weir.benchmarks.sizing;

import java.util.SplittableRandom;

/**
 * A part of a workload.
 *
 * @param load tasks a second, clients, or tasks in each burst
 * @param millis the mean time of a call to the downstream
 * @param knee how many calls it serves at once; the rest queue
 */
record Phase(int seconds, Arrivals arrivals, int load, int millis, int knee, double failureShare, Shape shape) {

    static final int NO_KNEE = Integer.MAX_VALUE;
    static final int SECONDS_BETWEEN_BURSTS = 4;

    /** Several workloads share the machine. */
    private static final int MOST_PER_SECOND = 600;

    enum Arrivals {
        OPEN,
        CLOSED,
        /** With ten tasks a second in between. */
        BURSTS
    }

    enum Shape {
        PLAIN,
        STAGES,
        JOINS_OWN_FUTURE,
        JOINS_JDK_FUTURE,
        GROUPS
    }

    static Phase plain(int seconds, Arrivals arrivals, int load, int millis, int knee) {
        return new Phase(seconds, arrivals, load, millis, knee, 0, Shape.PLAIN);
    }

    static Phase draw(SplittableRandom random, int maxSize) {
        int threads = between(random, Math.max(1, maxSize / 10), 3 * maxSize);
        int millis = Math.max(between(random, 2, 2000), 1000 * threads / MOST_PER_SECOND);
        int perSecond = Math.max(1, 1000 * threads / millis);
        Arrivals arrivals = Arrivals.values()[random.nextInt(Arrivals.values().length)];
        return new Phase(
                10,
                arrivals,
                switch (arrivals) {
                    case OPEN -> perSecond;
                    case CLOSED -> threads;
                    case BURSTS -> perSecond * SECONDS_BETWEEN_BURSTS;
                },
                millis,
                random.nextBoolean() ? NO_KNEE : between(random, Math.max(1, maxSize / 20), maxSize),
                random.nextInt(5) == 0 ? random.nextDouble(0.9) : 0,
                random.nextBoolean() ? Shape.PLAIN : Shape.values()[random.nextInt(Shape.values().length)]);
    }

    /** Each doubling is equally likely. */
    static int between(SplittableRandom random, int least, int most) {
        return (int) (least * Math.pow((most + 1.0) / least, random.nextDouble()));
    }
}
