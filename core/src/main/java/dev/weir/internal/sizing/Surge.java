package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a rising load has taken a pool at {@code max-size} far past the knee: tasks pile up, as many end as before, and all
 * take much longer. That needs no steady measurement, so it is known within a few run times. New tasks that are simply slower can
 * look the same, so it only suggests a trial.
 */
final class Surge {

    // Enough to go by.
    private static final long SHORTEST = TimeUnit.MILLISECONDS.toNanos(40);
    private static final int LEAST_SUCCESSES = 8;
    private static final int CALM_RUNS = 100;

    /** Tasks that queue for one resource have alike run times. In terms of {@link Runs#variation}. */
    private static final double ALIKE = 0.3;

    /** A shorter wait is not worth a cut. */
    private static final double LEAST_DELAY = (double) TimeUnit.MILLISECONDS.toNanos(50);

    /** A cut starts no task until the excess has ended. If that takes longer, a wrong guess would cost too much. */
    private static final long LONGEST_DRAIN = TimeUnit.MILLISECONDS.toNanos(1500);

    // What the pool did lately while it kept up with its load, or had a limit; and what will replace that.
    private Period calm = Period.NONE;
    private Period nextCalm = Period.NONE;

    private Period recent = Period.NONE;

    /** Returns the cut to try, if there is a surge. It aims at the threads that would finish as much at the old run time. */
    @Nullable
    Trial add(Period latest, boolean limited) {
        Period ended = recent.plus(latest);
        if (ended.nanos() < SHORTEST || ended.runs().succeeded() < LEAST_SUCCESSES) {
            recent = ended;
            return null;
        }
        recent = Period.NONE;
        if (limited || ended.keptUp()) {
            noteCalm(ended);
            return null;
        }
        double drain = latest.busy() / ended.rate();
        double step = drain / (Trial.SMALL_STEP * calm.runs().mean());
        if (calm.nanos() == 0 || step < Trial.LARGE_STEP || drain > LONGEST_DRAIN || !isSurge(ended)) {
            return null;
        }
        calm = nextCalm = Period.NONE; // One trial settles it.
        return Trial.cut(ended, (int) latest.busy(), Math.min(step, Trial.LARGEST_STEP));
    }

    private void noteCalm(Period more) {
        nextCalm = nextCalm.plus(more);
        long runs = nextCalm.runs().count();
        calm = runs >= Math.min(CALM_RUNS, calm.runs().count()) ? nextCalm : calm;
        nextCalm = runs >= CALM_RUNS ? Period.NONE : nextCalm;
    }

    private boolean isSurge(Period ended) {
        double usual = calm.runs().mean();
        double slow =
                Math.max(usual + Math.max(usual / 2, LEAST_DELAY), calm.runs().weightedMean());
        return (ended.growth() > ended.runs().count() || ended.hadBacklog())
                && ended.rate() > 0.8 * calm.rate()
                && !ended.endsLongTasks()
                && ended.runs().variation() < ALIKE
                && ended.runs().mean() > slow;
    }
}
