package dev.weir.internal.monitor;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.internal.deadlock.Deadlock;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.sizing.LoadMeter;
import dev.weir.internal.snapshot.DiagnosisValues;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the detectors on every tick while tasks wait or something is wrong, once a second while the pool has no worker to
 * spare, and otherwise only reads its load. The detectors log and take stack traces, so they run on a background thread.
 */
public final class HealthMonitor implements TimerTask {

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final PoolView view;
    private final PoolServices pool;
    private final Impact impact;
    private final Saturations saturations;
    private final TaskSamples samples;
    private final FailingDetector failing;
    private final RecentDeadlocks deadlocks;
    private final List<Alarm> alarms;
    private final Findings findings;
    private final List<Finding> permanentFindings;
    private final LoadMeter load;

    /** Whoever sets this owns the state of the detectors and the findings. */
    private final AtomicBoolean checking = new AtomicBoolean();

    private volatile boolean newDeadlock;
    private volatile boolean terminated;

    // The timer's own.
    private long nextTick;
    private boolean ticking;
    private long watchedSince;
    private long lastTraffic;
    private long loadReadAt;
    private long loadTraffic;
    private boolean tasksWaited;

    /**
     * @param wakeBy has the timer call this monitor no later than that time
     * @param jvmProblem why the JDK's futures cannot be read, if they cannot
     */
    public HealthMonitor(PoolView view, Backlog keyed, LongConsumer wakeBy, @Nullable String jvmProblem) {
        this.view = view;
        pool = view.pool();
        samples = new TaskSamples(view);
        failing = new FailingDetector(view);
        impact = new Impact(view, keyed);
        saturations = new Saturations(view, samples, wakeBy);
        deadlocks = new RecentDeadlocks(view);
        var stall = new StallDetector(view, samples, impact);
        alarms = Stream.of(
                        new PausedDetector(view, samples),
                        deadlocks,
                        new StarvationDetector(view, samples),
                        stall, // Ahead of those that ask it.
                        new StuckDetector(view, samples, impact, stall),
                        failing,
                        new SaturationDetector(view, samples, impact, saturations),
                        new BacklogDetector(view, samples, impact, new LateRuns(view, samples, stall)),
                        new SlowTaskDetector(view, samples),
                        new MaxUnusedDetector(view, samples),
                        new BlockedCallbackDetector(pool))
                .map(Alarm::new)
                .toList();
        findings = new Findings(pool.log(), pool.background());
        permanentFindings = UnsupportedJvm.check(pool, jvmProblem);
        load = new LoadMeter(view);
    }

    @Override
    public long run(long now) {
        return run(now, pool.background());
    }

    long run(long now, Executor checker) {
        if (now < nextTick) {
            return nextTick;
        }
        if (ticking && now - nextTick > 2 * Limits.TICK) {
            watchedSince = now; // The timer runs no user code, so the whole process must have stood still.
        }
        nextTick = now + Limits.TICK;
        // Read first: whatever a task or a check that has ended by now has left to do is then seen below.
        boolean idle = !checking.get() && !view.isWorking();
        long traffic = view.submitted() + view.ended();
        boolean still = traffic == lastTraffic;
        lastTraffic = traffic;
        boolean slowTick = still || now >= loadReadAt + SECOND;
        boolean suspect = tasksAreHeldUp()
                || hasFindings()
                || hasLongRunningTask(now)
                || (slowTick && pool.log().hasUnlogged());
        if (slowTick && (traffic != loadTraffic || failing.isAnyFailing())) {
            failing.read(now);
            suspect |= failing.isAnyFailing();
        }
        if (slowTick && traffic != loadTraffic) {
            loadReadAt = now;
            loadTraffic = traffic;
            load.read(now);
            suspect |= view.isAllBusy() || impact.hasNewLosses();
        }
        if (suspect) {
            startCheck(now, watchedSince, checker);
        }
        ticking = !idle || !still || suspect;
        return ticking ? nextTick : Clock.NEVER;
    }

    private boolean hasFindings() {
        return newDeadlock
                || view.isPaused() != findings.has(Finding.Kind.PAUSED)
                || saturations.isOpen()
                || findings.current().stream().anyMatch(finding -> finding.kind() != Finding.Kind.PAUSED)
                || pool.callbacks().isExhausted();
    }

    private boolean hasLongRunningTask(long now) {
        long limit = Clock.nanos(view.limits().settings().slowTaskAfter());
        return !samples.runningFor(Math.min(limit, Run.SHORTEST), now).isEmpty();
    }

    /** A task that is seen waiting just once, beside an idle worker, is only on its way to that worker. */
    private boolean tasksAreHeldUp() {
        boolean waitedBefore = tasksWaited;
        // Not counting those that wait for their time, or an idle scheduled pool would never rest.
        tasksWaited = view.queued(view.workerCount()) > view.deferred()
                || !view.isQueueEmpty()
                || (view.isWorking() && view.deferred() > 0);
        return tasksWaited && (waitedBefore || view.isAllBusy());
    }

    /** The check goes by the time of its tick, so that a pause in between cannot look like a stall. */
    private void startCheck(long now, long since, Executor checker) {
        Runnable check = () -> {
            try {
                newDeadlock = false; // Before looking, so that none is noted unseen.
                impact.update(now);
                saturations.update(now);
                findings.update(alarms, now, since);
                pool.log().summarise(now);
            } finally {
                checking.set(false);
            }
            // Races with close, which gives way to a check under way.
            if (terminated) {
                close();
            }
        };
        if (checking.compareAndSet(false, true)) {
            try {
                checker.execute(check);
            } catch (OutOfMemoryError e) {
                checking.set(false);
            }
        }
    }

    /** At termination: logs what is outstanding, and clears the findings. */
    public void close() {
        terminated = true;
        pool.log().summarise(Clock.NEVER);
        if (checking.compareAndSet(false, true) && !findings.current().isEmpty()) {
            pool.background().execute(() -> findings.update(List.of(), Clock.now(), 0));
        }
    }

    public void noteRefusal(Refusal refusal) {
        saturations.note(refusal, 1);
    }

    public void noteDeadlock(Deadlock deadlock) {
        deadlocks.note(deadlock, Clock.now());
        newDeadlock = true;
    }

    public void addListener(FindingListener listener) {
        findings.addListener(listener);
    }

    long oldestWait(long now) {
        return impact.oldestWait(now);
    }

    List<Finding> findings() {
        return Stream.concat(findings.current().stream(), permanentFindings.stream())
                .toList();
    }

    public List<Finding.RunningTask> runningTasks(int limit, boolean withStacks) {
        long now = Clock.now();
        var running =
                view.workers().stream().filter(worker -> worker.item() != null).toList();
        return samples.describe(running, now, limit, withStacks).stream()
                .filter(task -> task.id() != null)
                .toList();
    }

    public Diagnosis diagnose(List<Diagnosis.Group> groups, List<Diagnosis.Decision> decisions) {
        return new DiagnosisValues(
                pool.statistics().byName(),
                pool.log().groups(),
                saturations.recent(),
                load.describe(Clock.now()),
                groups,
                decisions);
    }
}
