package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;

/**
 * An experiment: the pool runs with another limit, and what it finishes there is compared with what it finished before. Steps are
 * ratios, and are compared with errors by their logarithms.
 *
 * @param from the threads that were in use before
 * @param to the limit that is tried
 */
record Trial(Period before, int from, int to) {

    static final double SMALL_STEP = 1.25;
    static final double LARGE_STEP = 2;
    static final double LARGEST_STEP = 4;

    /** The largest step of a trial that nothing calls for, and the least that follows a raise which won. */
    private static final double MEDIUM_STEP = 1.6;

    /** From a single thread, too few tasks end to notice soon that more would help. */
    private static final int LEAST_LIMIT = 2;

    /** A step is measured to within this share of its size. */
    private static final double RESOLUTION = 0.18;

    private static final double QUICK = (double) TimeUnit.MILLISECONDS.toNanos(500);

    /** More precision is not worth a longer measurement. */
    private static final long LONG_ENOUGH = TimeUnit.SECONDS.toNanos(2);

    /** A cut leaves the limit this far above the knee. */
    private static final double HEADROOM = 1.05;

    static Trial cut(Period before, int from, double step) {
        long to = Math.max(LEAST_LIMIT, Math.min(from - 1, Math.round(from / step)));
        return new Trial(before, from, (int) Math.min(from, to));
    }

    static Trial raise(Period before, int from, double step, int max) {
        return new Trial(before, from, (int) Math.min(max, Math.max(from + 1L, Math.round(from * step))));
    }

    // What a measurement can judge.

    /** The smallest step that stands out from its error. */
    static double stepFor(Period measured) {
        return Math.exp(measured.error() / 0.2);
    }

    /** The smallest step that can be judged quickly. A larger step takes far less time, and so loses less. */
    static double quickStepFor(Period before) {
        double error = before.chance()
                * Math.sqrt(before.nanos() / Math.max(QUICK, before.runs().mean()));
        return Math.max(SMALL_STEP, Math.min(MEDIUM_STEP, Math.exp(error / RESOLUTION)));
    }

    static boolean canJudge(Period measured, double step) {
        return measured.error() <= RESOLUTION * Math.log(step) || measured.nanos() >= LONG_ENOUGH;
    }

    static boolean canJudgeAnyStep(Period measured) {
        return measured.error() <= RESOLUTION * Math.log(LARGEST_STEP);
    }

    static boolean canJudgeCut(Period before) {
        return before.error() < 0.2;
    }

    boolean isCut() {
        return to < from;
    }

    boolean isLarge() {
        return step() >= LARGE_STEP;
    }

    /** The higher limit over the lower. */
    double step() {
        return (double) Math.max(from, to) / Math.min(from, to);
    }

    /** The next step the same way. Raises grow more slowly, since too many threads can harm others. */
    Trial further(Period measured, int max) {
        double larger = Math.min(LARGEST_STEP, Math.max(step() * step(), MEDIUM_STEP * (isCut() ? MEDIUM_STEP : 1)));
        return isCut() ? cut(measured, to, larger) : raise(measured, to, larger, max);
    }

    // While it runs.

    /**
     * Whether a cut cannot wait for its measurement: tasks pile up or come late where the pool had kept up, far fewer succeed than
     * the threads that are left should finish, far more succeed than it can explain, or it has taken too long. One that costs little may take longer.
     */
    boolean mustBeUndone(Meter meter, Period latest) {
        Period soFar = meter.unmeasured();
        boolean newBacklog = before.keptUp() && (latest.late() || latest.held() > SMALL_STEP * before.held());
        double expected = before.rate() * soFar.nanos() / step();
        double least = expected / 2 - Math.sqrt(expected * (1 + before.runs().variation()));
        boolean starved =
                soFar.nanos() > 1.5 * before.runs().mean() && soFar.runs().succeeded() < least;
        boolean changed = soFar.hasEnoughSuccesses() && soFar.rate() > 2 * step() * before.rate();
        double needed = 2 * before.nanosToMeasure();
        boolean cheap = soFar.rate() > 0.75 * before.rate();
        double allowed = cheap ? 3 * Math.max((double) Meter.OVERDUE, needed) : Math.max(QUICK, needed);
        return newBacklog || starved || changed || (meter.read() == null && soFar.nanos() > allowed);
    }

    /** A raise that has plainly won needs no more precision. */
    boolean isDecidedBy(Period measured) {
        return canJudge(measured, step())
                || (!isCut() && pointsFurther(measured, false) && Math.log(gain(measured)) > 2.5 * error(measured));
    }

    // Its result.

    /** Whether the throughput changed by more than the threads can explain, which means that the workload has changed. */
    boolean isSpoiltBy(Period measured) {
        return Math.abs(Math.log(measured.rate() / before.rate()))
                > Math.log(SMALL_STEP * step()) + 2 * error(measured);
    }

    /**
     * The lower limit, and as many more threads as the higher one finished more. After a raise it is a little more, since the knee
     * may not be sharp. Routine raises are many, so a gain within their error is ignored; otherwise doubt counts for the threads.
     */
    int limitAfter(Period measured) {
        double gain = gain(measured);
        double doubt = Math.exp(error(measured));
        double margin = isCut() ? HEADROOM * Math.cbrt(doubt) : Math.min(gain / doubt, 1.2);
        double useful = isCut() || margin > 1.02 ? gain * margin : 1;
        useful = !isCut() && isLarge() ? Math.max(useful, gain * doubt) : useful;
        return (int) Math.round(Math.min(from, to) * Math.max(1, Math.min(step(), useful)));
    }

    /**
     * Whether the knee seems to lie beyond the limit that was tried: a cut cost nothing, or a raise gained nearly in proportion.
     *
     * @param first whether no cut has won yet, so that any sign of a knee is worth a further look
     */
    boolean pointsFurther(Period measured, boolean first) {
        double gain = Math.log(gain(measured));
        double most = Math.log(Math.max(1.01, threadRatio(measured)));
        double error = error(measured);
        if (!isCut()) {
            return gain > Math.max(0.7 * most, Math.min(most, 2 * error));
        }
        double allowed = Math.max(
                Math.min(Math.log(HEADROOM) + error, most - 2 * error),
                first ? Math.min(0.65 * most, most - 1.5 * error) : Double.NEGATIVE_INFINITY);
        return gain < allowed && Math.max(before.error(), measured.error()) < 0.3;
    }

    /** The share of the throughput that a cut has surely cost. */
    double lossAfter(Period measured) {
        return 1 - 1 / Math.max(1, Math.min(step(), gain(measured) / Math.exp(0.7 * error(measured))));
    }

    private double error(Period measured) {
        return Math.hypot(before.error(), measured.error());
    }

    private double threadRatio(Period measured) {
        return isCut() ? before.busy() / measured.busy() : measured.busy() / before.busy();
    }

    /** How many times as much the higher limit finished. */
    private double gain(Period measured) {
        Period fewer = isCut() ? measured : before;
        Period more = isCut() ? before : measured;
        if (!fewer.hadBacklog() || threadRatio(measured) < Math.sqrt(Math.min(step(), SMALL_STEP))) {
            return step(); // The load did not fill the limits, and low demand is no evidence.
        }
        boolean shared = fewer.shared() || more.shared();
        return Math.max(more.rate() / fewer.rate(), shared ? slowRate(more) / slowRate(fewer) : 0);
    }

    /**
     * Sharing takes a cut out of the slow groups alone, and the many tasks of the quick ones would hide that. So where a few tasks
     * take most of the threads' time, their rate counts too.
     */
    private static double slowRate(Period period) {
        return Math.min(period.rate(), 2.5 * period.busy() / period.runs().weightedMean());
    }
}
