package dev.weir.internal.sizing;

/**
 * An experiment: the pool runs with another limit, and what it finishes there is compared with what it finished before.
 *
 * @param from the threads that were in use before
 * @param to the limit that is tried
 * @param step the ratio of the two, before rounding
 */
record Trial(Period before, int from, int to, double step) {

    static final double SMALL_STEP = 1.25;
    static final double LARGE_STEP = 2;
    static final double LARGEST_STEP = 4;

    /** From a single thread, too few tasks end to notice soon that more would help. */
    private static final int LEAST_LIMIT = 2;

    /** A step is measured to within this share of its size. */
    private static final double RESOLUTION = 0.18;

    /** The limit stays up to this far above the threads that the throughput needs, since a knee is seldom sharp. */
    private static final double HEADROOM = 1.2;

    static Trial cut(Period before, int from, double step) {
        return new Trial(
                before,
                from,
                (int) Math.min(from, Math.max(LEAST_LIMIT, Math.min(from - 1, Math.round(from / step)))),
                step);
    }

    static Trial raise(Period before, int from, double step, int max) {
        return new Trial(before, from, (int) Math.min(max, Math.max(from + 1L, Math.round(from * step))), step);
    }

    /** The largest error of a measurement that can judge this step. */
    static double precisionFor(double step) {
        return RESOLUTION * Math.log(step);
    }

    /** The step that this measurement can judge, short of a large one. */
    static double smallestStepFor(Period before) {
        return Math.min(1.6, Math.exp(before.error() / RESOLUTION));
    }

    static boolean canJudgeCut(Period before) {
        return before.error() < 0.2;
    }

    boolean isCut() {
        return to < from;
    }

    boolean isLarge() {
        return step >= LARGE_STEP;
    }

    /** The next step the same way. */
    Trial further(Period measured, int max) {
        double larger = isLarge() ? LARGEST_STEP : LARGE_STEP;
        return isCut() ? cut(measured, to, larger) : raise(measured, to, larger, max);
    }

    /**
     * Whether a cut must be undone before it is measured. Either tasks pile up or come late where none waited before, or far
     * fewer succeed than the threads that are left should finish.
     */
    boolean doesHarm(Period soFar, Period latest) {
        boolean newBacklog = !before.hadBacklog() && (latest.late() || latest.held() > SMALL_STEP * before.held());
        double expected = before.throughput() * soFar.nanos() * to / from;
        return newBacklog || soFar.runs().succeeded() < expected / 2 - from;
    }

    /** The limit that the result calls for: the lower one, and as many more threads as the higher one finished more. */
    int limitAfter(Period measured) {
        int low = Math.min(from, to);
        double range = (double) Math.max(from, to) / low;
        double useful = Math.pow(range, usefulShare(measured));
        return (int) Math.round(low * Math.max(1, Math.min(range, useful * Math.min(useful, HEADROOM))));
    }

    /** Whether the knee seems to lie beyond the limit that was tried. At {@code max-size}, any sign of one is worth a further look. */
    boolean pointsFurther(Period measured, int max) {
        if (!isCut()) {
            return limitAfter(measured) == to;
        }
        return canJudgeCut(measured) && usefulShare(measured) < (from == max && !isLarge() ? 0.7 : 0.3);
    }

    /** 1 if the throughput changed in proportion to the threads, and 0 if it did not change. Doubt counts for the threads. */
    private double usefulShare(Period measured) {
        Period fewer = isCut() ? measured : before;
        Period more = isCut() ? before : measured;
        double threads = more.busy() / fewer.busy();
        if (!fewer.hadBacklog() || threads * threads < (double) Math.max(from, to) / Math.min(from, to)) {
            return 1; // The load did not fill the limits, and low demand is no evidence.
        }
        double doubt = Math.max(0, Math.hypot(more.error(), fewer.error()) - 2 * precisionFor(threads));
        return (Math.log(gain(fewer, more)) + doubt) / Math.log(threads);
    }

    private static double gain(Period fewer, Period more) {
        boolean shared = fewer.shared() || more.shared();
        return shared ? slowRate(more) / slowRate(fewer) : more.throughput() / fewer.throughput();
    }

    /**
     * Sharing takes a cut out of the slow groups alone, and the many tasks of the quick ones would hide that. So where a few tasks
     * take most of the threads' time, their rate stands for the throughput.
     */
    private static double slowRate(Period period) {
        return Math.min(period.throughput(), 2.5 * period.busy() / period.runs().weightedMean());
    }
}
