package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an adaptive pool's limit. It is given each {@link Period}, and holds no thread, lock or clock.
 *
 * <ol>
 *   <li>The limit is {@code max-size}, unless a {@link Trial} has shown that fewer threads finish as much.
 *   <li>Trials never stop: up every second, down every few seconds, and at once when the throughput changes. One that wins is
 *       followed by a larger step the same way.
 *   <li>Evidence expires. The limit is {@code max-size} again after a second with no backlog, or when {@link Demand} grows. It at
 *       least doubles whenever too few tasks succeed to measure.
 * </ol>
 *
 * Trials compare successes. Run times say how far such a count can be trusted, and a rise in them is no reason for a cut.
 */
final class LimitController {

    private static final long KEPT_WITHOUT_BACKLOG = TimeUnit.SECONDS.toNanos(1);
    private static final long BETWEEN_RAISES = TimeUnit.SECONDS.toNanos(1);

    /** A cut that fails costs a fifth of the throughput, so two are this far apart, and several measurements too. */
    private static final long BETWEEN_CUTS = TimeUnit.SECONDS.toNanos(4);

    private static final int MEASUREMENTS_BETWEEN_CUTS = 8;

    /** Among fewer threads no cut is small, so it would delay tasks by too much, and for too little. */
    private static final int LEAST_BUSY_WITHOUT_BACKLOG = 8;

    /** The tasks that such a cut delays must not fill the queue. They also end late, so they pile up twice. */
    private static final double ROOM_FOR_A_CUT = Trial.SMALL_STEP * Trial.SMALL_STEP;

    private final Meter meter = new Meter();
    private final Demand demand = new Demand();
    private final BiConsumer<Integer, String> decisions;
    private int max;

    /** How many tasks the pool can hold. */
    private long bound;

    /** The limit outside a trial. */
    private int settled;

    private @Nullable Trial trial;
    private @Nullable ColdStart coldStart;

    /** The last measurement outside a trial, or of a trial that won. */
    private Period shown = Period.NONE;

    /** Whether the throughput has changed by itself, under a backlog, since the last trial. */
    private boolean changed;

    // The time is the sum of the periods. Of two trials that are due, the earlier goes first.
    private long now;
    private long lastBacklog;
    private long nextRaise;
    private long nextCut = 1;

    /** @param decisions is told each limit that is kept, and why */
    LimitController(int first, int max, BiConsumer<Integer, String> decisions) {
        this.max = max;
        this.settled = first;
        this.coldStart = first < max ? new ColdStart() : null;
        this.decisions = decisions;
    }

    int limit() {
        return trial != null ? trial.to() : settled;
    }

    /** How many tasks have been shown to end in a nanosecond; infinite unless that is why the limit is low. */
    double shownRate() {
        return settled == max || shown.nanos() == 0
                ? Double.POSITIVE_INFINITY
                : (double) shown.runs().count() / shown.nanos();
    }

    void setBounds(int threads, long tasks) {
        bound = tasks;
        if (threads != max) {
            int next = settled == max ? threads : Math.min(settled, threads);
            max = threads;
            settle(next, "The max-size is now " + max);
        }
    }

    void update(Period latest) {
        now += latest.nanos();
        lastBacklog = latest.backlogNanos() > 0 ? now : lastBacklog;
        meter.add(latest, trial == null || latest.busy() <= limit());
        boolean limited = limit() < max && coldStart == null;
        demand.add(latest, limited, max);
        if (coldStart != null && !coldStart.mayGoOn(meter.unmeasured(), latest, max)) {
            settle(max, "Nothing has shown that fewer threads finish as much");
        } else if (settled < max && now - lastBacklog > KEPT_WITHOUT_BACKLOG) {
            settle(max, "No task has waited for a second");
        } else if (limited && demand.hasGrown(max)) {
            settle(max, "More tasks are waiting than the limit was found for");
        } else if (trial != null) {
            watch(trial, latest);
        } else {
            hold(latest);
        }
        if (limit() < max && meter.isOverdue()) {
            giveUpMeasuring();
        }
    }

    private void giveUpMeasuring() {
        if (trial != null && trial.isCut()) {
            undoCut();
        } else {
            long raised = Math.max(2L * limit(), Period.AMPLE_THREADS);
            settle((int) Math.min(max, raised), "Too few tasks succeeded to measure");
            noteChange(false);
        }
    }

    // Between trials.

    private void hold(Period latest) {
        Period soFar = meter.peek();
        if (!changed && soFar != null && soFar.differsFrom(shown)) {
            // If it fell, the downstream may be in trouble. A cut then goes first, unless it would take long to judge.
            noteChange(soFar.throughput() < shown.throughput() && soFar.canJudgeLargeCutSoon());
            meter.discard();
            shown = changed ? shown : soFar;
            return;
        }
        Period measured = meter.take(Trial.precisionFor(firstStep()));
        if (measured != null && settled < max && !Trial.canJudgeCut(measured)) {
            giveUpMeasuring();
        } else if (measured != null) {
            boolean steady = (measured.hadBacklog() ? measured : measured.plus(shown)).isSteady();
            shown = measured;
            startTrialIfDue(steady, latest);
        }
    }

    /** While no task waits, a cut delays tasks that a fixed pool would start at once, so those cuts stay small and rare. */
    private void noteChange(boolean cutFirst) {
        changed = lastBacklog == now;
        if (changed) {
            nextCut = cutFirst ? 0 : 1;
            nextRaise = cutFirst ? 1 : 0;
        } else {
            nextCut = Math.min(nextCut, now + BETWEEN_CUTS);
        }
    }

    private double firstStep() {
        return coldStart != null ? Trial.LARGEST_STEP : changed ? Trial.LARGE_STEP : Trial.SMALL_STEP;
    }

    private void startTrialIfDue(boolean steady, Period latest) {
        // A burst is over before a cut could help, and its last tasks would only wait longer.
        boolean lasts = steady || (shown.hadBacklog() && latest.held() > Math.max(max, shown.held()));
        boolean raiseIsDue = now >= nextRaise && settled < max;
        boolean cutIsDue = now >= nextCut && lasts && Trial.canJudgeCut(shown);
        double step = Math.max(firstStep(), Trial.smallestStepFor(shown));
        if (raiseIsDue && !(cutIsDue && nextCut < nextRaise)) {
            start(Trial.raise(shown, settled, step, max));
        } else if (cutIsDue && shown.hadBacklog()) {
            start(Trial.cut(shown, settled, step));
        } else if (cutIsDue && shown.busy() >= LEAST_BUSY_WITHOUT_BACKLOG && ROOM_FOR_A_CUT * shown.held() <= bound) {
            start(Trial.cut(shown, (int) Math.min(settled, Math.round(shown.busy())), Trial.SMALL_STEP));
        }
        changed &= trial != null;
    }

    // During a trial.

    private void start(Trial next) {
        nextRaise = now + BETWEEN_RAISES;
        if (next.to() <= next.from() || next.isLarge()) {
            nextCut = now + Math.max(BETWEEN_CUTS, MEASUREMENTS_BETWEEN_CUTS * shown.nanos());
        }
        if (next.to() != next.from()) {
            meter.restart(limit(), next.to());
            coldStart = null;
            trial = next;
        }
    }

    private void watch(Trial running, Period latest) {
        if (running.isCut() && running.doesHarm(meter.unmeasured(), latest)) {
            undoCut();
            return;
        }
        Period measured = meter.take(Trial.precisionFor(running.step()));
        if (measured != null) {
            conclude(running, measured);
        }
    }

    private void conclude(Trial ended, Period measured) {
        int result = ended.limitAfter(measured);
        boolean cutFailed = ended.isCut() && result == ended.from();
        boolean needsMore = cutFailed && changed;
        settle(cutFailed ? settled : result, measured + ", and " + ended.before());
        if (ended.pointsFurther(measured, max)) {
            shown = measured;
            start(ended.further(measured, max));
        } else if (needsMore) {
            start(Trial.raise(ended.before(), settled, Trial.LARGEST_STEP, max));
        } else if (ended.isLarge()) {
            nextRaise = 0; // A large step has only bracketed the knee.
            nextCut = 1;
        }
    }

    private void undoCut() {
        settle(settled, "A cut was undone");
    }

    private void settle(int threads, String reason) {
        meter.restart(limit(), threads);
        trial = null;
        coldStart = null;
        changed = false;
        if (threads != settled) {
            settled = threads;
            decisions.accept(threads, reason);
        }
    }
}
