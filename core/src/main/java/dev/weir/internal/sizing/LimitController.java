package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an adaptive pool's limit. It is given each {@link Period}, and holds no thread, lock or clock.
 *
 * <ol>
 *   <li>The limit is {@code max-size}, unless a {@link Trial} has shown that fewer threads finish as much.
 *   <li>Trials never stop. They follow a {@link Schedule}, and begin at once when the throughput changes or there is a {@link
 *       Surge}. One that wins is followed by a larger step the same way.
 *   <li>Evidence expires. The limit is {@code max-size} again after a second with no backlog, or when {@link Demand} grows. It at
 *       least doubles whenever a measurement takes far longer than the last trial says it should.
 * </ol>
 *
 * Trials compare successes. A rise in run time can be the reason for a trial, but never for a lower limit.
 */
final class LimitController {

    private static final long KEPT_WITHOUT_BACKLOG = TimeUnit.SECONDS.toNanos(1);

    /** A limit this close to {@code max-size} spares the downstream too little to be worth its trials. */
    private static final double NEARLY_MAX = 0.87;

    private final Meter meter = new Meter();
    private final Schedule schedule = new Schedule();
    private final Demand demand = new Demand();
    private final Surge surge = new Surge();
    private final BiConsumer<Integer, String> decisions;
    private int max;

    /** How many tasks the pool can hold. */
    private long bound;

    /** The limit outside a trial. */
    private int settled;

    private @Nullable Trial trial;
    private @Nullable ColdStart coldStart;

    /** The better of the last trial's two measurements, which is the evidence for the limit. */
    private Period evidence = Period.NONE;

    /** What the pool is expected to finish: that, or what it has finished since. */
    private Period shown = Period.NONE;

    /** The measurements under this limit, as far back as they agree. */
    private Period steady = Period.NONE;

    // The time is the sum of the periods.
    private long now;
    private long lastBacklog;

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
        Period known = trial != null && !trial.before().keptUp() ? trial.before() : settled < max ? shown : Period.NONE;
        return known.nanos() == 0 || limit() == max
                ? Double.POSITIVE_INFINITY
                : (double) known.runs().count() / known.nanos();
    }

    void setBounds(int threads, long tasks) {
        bound = tasks;
        if (threads != max) {
            int next = settled == max ? threads : Math.min(settled, threads);
            max = threads;
            settle(next, "The max-size is now " + max);
        }
    }

    boolean isColdStart() {
        return coldStart != null;
    }

    /** Goes to {@code max-size}, and drops the trial and the measurement so far. */
    void lift(String reason) {
        settle(max, reason);
    }

    void update(Period latest) {
        now += latest.nanos();
        // During a raise, the tasks beyond the settled limit would be waiting.
        lastBacklog = latest.backlogNanos() > 0 || latest.busy() > settled ? now : lastBacklog;
        meter.add(latest);
        boolean limited = limit() < max && coldStart == null;
        boolean demandGrew = demand.add(latest, limited, max);
        Trial afterSurge = surge.add(latest, limit() < max);
        if (coldStart != null && !coldStart.mayGoOn(meter.unmeasured(), latest, max)) {
            settle(max, "Nothing has shown that fewer threads finish as much");
        } else if (settled < max && now - lastBacklog > KEPT_WITHOUT_BACKLOG) {
            settle(max, "No task has waited for a second");
        } else if (demandGrew) {
            settle(max, "More tasks are waiting than the limit was found for");
        } else if (trial != null && trial.isCut() && trial.mustBeUndone(meter, latest)) {
            schedule.ended(trial, 1 - 1 / trial.step(), now);
            evidence = settled == max ? trial.before() : evidence;
            settle(settled, "A cut was undone");
        } else if (limited && (trial == null || !trial.isCut()) && meter.isOverdue(evidence, latest.late())) {
            giveUpMeasuring();
        } else if (trial == null && afterSurge != null) {
            demand.noteOverload(max);
            start(afterSurge);
            schedule.noteOneOff();
        } else {
            use(meter.read());
        }
    }

    private void use(@Nullable Period measured) {
        if (measured != null && trial == null) {
            hold(measured);
        } else if (measured != null && trial != null && trial.isDecidedBy(measured)) {
            conclude(trial, measured);
        }
    }

    private void giveUpMeasuring() {
        settle((int) Math.min(max, Math.max(2L * limit(), Period.AMPLE_THREADS)), "Too few tasks succeeded to measure");
        evidence = shown = Period.NONE;
        schedule.hurry(false, Trial.LARGEST_STEP);
    }

    // Between trials.

    private void hold(Period measured) {
        if (measured.differsFrom(shown)) {
            schedule.noteChange(shown, measured, settled < max, now);
            shown = measured;
            steady = Period.NONE; // This one may hold the change itself.
            meter.next();
            return;
        }
        Trial next = settled < max ? schedule.urgentRaise(measured, settled, max) : null;
        if (next == null && Trial.canJudge(measured, Trial.LARGE_STEP)) {
            meter.next();
            shown = steady = steady.isLike(measured) ? steady.plus(measured) : measured;
            if (settled == max && shown.differsFrom(evidence)) {
                schedule.noteChange(evidence, shown, false, now); // It came too gradually to be seen above.
            }
            if (coldStart != null) {
                next = Trial.raise(shown, settled, Trial.LARGEST_STEP, max);
            } else if (settled < max && !Trial.canJudgeAnyStep(shown)) {
                giveUpMeasuring();
            } else {
                next = schedule.due(shown, measured, settled, max, bound, now);
            }
        }
        if (next != null) {
            start(next);
        }
    }

    // During a trial.

    private void start(Trial next) {
        schedule.began(next, now);
        if (next.to() != next.from()) {
            meter.restart();
            coldStart = null;
            trial = next;
        }
    }

    private void conclude(Trial ended, Period measured) {
        String reason = measured + ", and " + ended.before();
        schedule.ended(ended, ended.lossAfter(measured), now);
        if (ended.isSpoiltBy(measured)) {
            settle(Math.max(settled, ended.to()), reason);
            schedule.noteChange(ended.before(), measured, settled < max, now);
            shown = measured;
            return;
        }
        boolean further = ended.pointsFurther(measured, settled == max);
        int result = further && !ended.isCut() ? ended.to() : ended.limitAfter(measured);
        boolean lost = !further && result == ended.from();
        settle(lost ? settled : further || result < NEARLY_MAX * max ? result : max, reason);
        shown = evidence = further || measured.rate() > ended.before().rate() ? measured : ended.before();
        if (lost) {
            shown = steady = ended.before();
        }
        if (ended.isCut() != further) {
            meter.noteBelowKnee(ended.isCut() ? measured : ended.before());
        }
        if (further) {
            start(ended.further(measured, max));
            schedule.noteOneOff();
        } else if (settled < max) {
            schedule.followUp(ended, lost, now);
        }
    }

    private void settle(int threads, String reason) {
        if (threads == limit()) {
            meter.next();
        } else {
            meter.restart();
        }
        if (threads == max) {
            meter.forgetKnee();
        }
        trial = null;
        coldStart = null;
        steady = Period.NONE;
        if (threads != settled) {
            settled = threads;
            decisions.accept(threads, reason);
        }
    }
}
