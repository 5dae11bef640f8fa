package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Says which {@link Trial} is due. Trials cost throughput, so the more one has cost, the later the next one comes. */
final class Schedule {

    private static final long BETWEEN_RAISES = TimeUnit.SECONDS.toNanos(1);
    private static final long BETWEEN_CUTS = TimeUnit.SECONDS.toNanos(3);

    /** The share of the throughput that cuts may cost while the workload stays the same. */
    private static final double COST_OF_CUTS = 0.025;

    private static final double STEP_AFTER_A_CHANGE = 1.5;

    /** While no task waits, a cut delays tasks that a fixed pool would start at once. This one adds a third to their time. */
    private static final double STEP_WITHOUT_BACKLOG = 4 / 3.0;

    // Of two trials that are due, the earlier goes first.
    private long nextRaise;
    private long nextCut = 1;

    /** For the next trial, if the workload has changed; else 0. */
    private double urgentStep;

    // Of the trial that is running.
    private long began;
    private boolean oneOff;

    /** After a change, a raise does not wait for a precise measurement. It takes a larger step instead. */
    @Nullable
    Trial urgentRaise(Period measured, int limit, int max) {
        double step = Math.max(urgentStep, Trial.stepFor(measured));
        return urgentStep > 0 && nextRaise == 0 && step <= Trial.LARGEST_STEP
                ? Trial.raise(measured, limit, step, max)
                : null;
    }

    /**
     * @param shown what the pool finishes under its limit
     * @param latest the last part of that
     * @param bound how many tasks the pool can hold
     */
    @Nullable
    Trial due(Period shown, Period latest, int limit, int max, long bound, long now) {
        double step = Math.max(limit < max ? urgentStep : 0, Trial.quickStepFor(shown));
        if (!Trial.canJudge(shown, step)) {
            return null;
        }
        // A burst is over before a cut could help, and its last tasks would only wait longer.
        boolean cutIsDue = now >= nextCut && Trial.canJudgeCut(shown) && !latest.isDraining();
        if (limit < max && now >= nextRaise && !(cutIsDue && nextCut < nextRaise)) {
            return Trial.raise(shown, limit, Math.max(step, Trial.stepFor(shown)), max);
        }
        if (cutIsDue && shown.hadBacklog()) {
            return Trial.cut(shown, limit, step);
        }
        int busy = (int) Math.min(limit, Math.round(shown.busy()));
        Trial cut = Trial.cut(shown, busy, STEP_WITHOUT_BACKLOG);
        return cutIsDue && busy >= 4 && isHarmless(cut, bound) ? cut : null;
    }

    /** The tasks that the cut delays must not fill the queue. They also end late, so they pile up twice. */
    private static boolean isHarmless(Trial cut, long bound) {
        Period before = cut.before();
        return before.isSteady()
                && before.error() < 0.1
                && Trial.SMALL_STEP * Trial.SMALL_STEP * before.held() <= bound;
    }

    void began(Trial trial, long now) {
        began = now;
        oneOff = false;
        urgentStep = 0;
        if (trial.to() == trial.from()) {
            nextCut = now + BETWEEN_CUTS; // The limit is at one of its ends.
        }
    }

    /** The trial that has just begun follows a win or a surge. It will not recur, so its loss delays no other. */
    void noteOneOff() {
        oneOff = true;
    }

    /** @param loss the share of the throughput that a cut has cost while it lasted */
    void ended(Trial trial, double loss, long now) {
        long took = now - began;
        nextRaise = now + Math.max(BETWEEN_RAISES, trial.isCut() ? 0 : 2 * took);
        if (trial.isCut() && !oneOff) {
            nextCut = now + Math.max(BETWEEN_CUTS, (long) (took * loss / COST_OF_CUTS));
        }
    }

    /** A cut that has lost says that the knee may be higher, and a large step has only bracketed it. */
    void followUp(Trial ended, boolean lost, long now) {
        boolean cutLost = lost && ended.isCut();
        if (cutLost || ended.isLarge()) {
            nextRaise = 0;
            nextCut = cutLost ? nextCut : Math.min(nextCut, now);
        }
    }

    /** If the throughput fell, the downstream may be in trouble. A cut then goes first, unless it would take long to judge. */
    void noteChange(Period before, Period after, boolean limited, long now) {
        nextCut = Math.min(nextCut, limited || after.hadBacklog() ? now : now + BETWEEN_CUTS);
        if (limited) {
            double fall = before.rate() / after.rate();
            boolean cutFirst = fall > 1 && after.busy() >= Period.AMPLE_THREADS;
            double step = Math.min(fall, cutFirst ? Trial.LARGE_STEP : Trial.LARGEST_STEP);
            hurry(cutFirst, Math.max(STEP_AFTER_A_CHANGE, step));
        }
    }

    void hurry(boolean cutFirst, double step) {
        nextCut = cutFirst ? 0 : nextCut;
        nextRaise = cutFirst ? 1 : 0;
        urgentStep = step;
    }
}
