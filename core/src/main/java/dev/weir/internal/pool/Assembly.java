package dev.weir.internal.pool;

import dev.weir.ContextPropagator;
import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import dev.weir.PoolType;
import dev.weir.RejectionHandler;
import dev.weir.TaskListener;
import dev.weir.ThreadContext;
import dev.weir.ThreadKind;
import dev.weir.internal.diagnosis.Doctor;
import dev.weir.internal.diagnosis.UnsupportedJvm;
import dev.weir.internal.engine.Admission;
import dev.weir.internal.engine.Crew;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.ForkJoinThreads;
import dev.weir.internal.engine.PlatformThreads;
import dev.weir.internal.engine.ThreadSource;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.engine.VirtualThreads;
import dev.weir.internal.future.CompletionNodes;
import dev.weir.internal.limits.QueueTimeout;
import dev.weir.internal.limits.RunTimeout;
import dev.weir.internal.rescue.Deadlock;
import dev.weir.internal.rescue.Rescuer;
import dev.weir.internal.schedule.Schedule;
import dev.weir.internal.serial.Lines;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.FailureLog;
import dev.weir.internal.task.Host;
import dev.weir.internal.task.Propagation;
import dev.weir.internal.time.CallbackExecutor;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.Courtesy;
import dev.weir.internal.time.Patience;
import dev.weir.internal.time.Timekeeper;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One pool's parts, wired together. All the views of a pool share one assembly. */
public final class Assembly {

    final Engine engine;
    final Admission admission;
    final Lines lines;
    final Schedule schedule;
    final Doctor doctor;
    final Pool pool;

    private final List<Finding> permanentFindings;
    private long nextStageCheck;

    private Assembly(
            Host host,
            PoolSettings settings,
            ThreadSource threads,
            Timekeeper timer,
            @Nullable RejectionHandler handler) {
        engine = new Engine(host, settings, threads, timer, built -> new Rescuer(built, this::witness));
        permanentFindings = UnsupportedJvm.check(host, CompletionNodes.problem());
        lines = new Lines(engine);
        doctor = new Doctor(engine, lines);
        admission = new Admission(engine, handler, doctor::noteFull);
        schedule = new Schedule(engine, admission);
        engine.addBacklog(lines);

        if (settings.type() == PoolType.SCHEDULED) {
            engine.addBacklog(schedule);
            timer.add(schedule); // First, so that the others see the tasks that it has just queued.
        }
        timer.add(new QueueTimeout(engine, lines));
        timer.add(new RunTimeout(engine));
        timer.add(this::releaseHeldUpStages);
        timer.add(doctor);
        engine.runState().onTermination(timer::stop);
        engine.runState().onTermination(doctor::signOff);

        pool = settings.type() == PoolType.SCHEDULED ? new ScheduledPool(this, null) : new Pool(this, engine, null);
    }

    public static ManagedExecutor build(
            String name,
            PoolSettings settings,
            @Nullable ThreadFactory factory,
            @Nullable RejectionHandler handler,
            List<TaskListener> listeners,
            List<ThreadContext> threadContexts,
            List<ContextPropagator> propagators) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        var courtesy = new Courtesy();
        var log = new FailureLog(name, LoggerFactory.getLogger("dev.weir.pool." + name), Clock::now);
        var host = new Host(
                name,
                new Statistics(name),
                log,
                List.copyOf(listeners),
                new Propagation(threadContexts, propagators, log),
                new CallbackExecutor(
                        "weir-callback-" + name, loader, failure -> log.troubleWith("a callback", failure)),
                new CallbackExecutor(
                        "weir-background-" + name, loader, failure -> log.troubleWith("background work", failure)),
                courtesy,
                Patience.forResult(courtesy));
        // Virtual threads are daemons, so it falls to the timer to keep the JVM alive until a scheduled task is due.
        boolean daemon = settings.type() != PoolType.SCHEDULED || settings.threads() != ThreadKind.VIRTUAL;
        var timer = new Timekeeper(name, daemon, failure -> log.troubleWith("the timer", failure));
        ThreadSource threads;
        if (settings.type() == PoolType.WORK_STEALING) {
            threads = new ForkJoinThreads(settings, loader, host.background(), timer);
        } else if (settings.threads() == ThreadKind.VIRTUAL) {
            threads = new VirtualThreads(settings.threadNamePrefix(), loader);
        } else {
            threads = new PlatformThreads(settings.threadNamePrefix(), loader, factory);
        }
        var assembly = new Assembly(host, settings, threads, timer, handler);
        assembly.engine.adjust();
        return assembly.pool;
    }

    private long releaseHeldUpStages(long now) {
        if (now >= nextStageCheck) {
            nextStageCheck = now + Tuning.TICK;
            engine.crew().runners().forEach(runner -> runner.deferredStages().releaseIfHeldUp());
        }
        return engine.vitals().isWorking() ? nextStageCheck : Clock.NEVER;
    }

    private void witness(Deadlock deadlock) {
        doctor.noteDeadlock(deadlock);
    }

    /** The user's function runs outside the lock, so it is tried again if another change got in first. */
    PoolSettings.Change reconfigure(Consumer<? super PoolSettings.Builder> changes) {
        while (true) {
            PoolSettings before = engine.tuning().settings();
            PoolSettings after = before.with(engine.host().name(), changes);
            if (replace(before, after)) {
                engine.adjust();
                return new PoolSettings.Change(before, after);
            }
        }
    }

    private synchronized boolean replace(PoolSettings before, PoolSettings after) {
        if (!engine.tuning().settings().equals(before)) {
            return false;
        }
        engine.retune(after);
        return true;
    }

    PoolSnapshot snapshot() {
        Statistics statistics = engine.host().statistics();
        Crew crew = engine.crew();
        PoolSettings settings = engine.tuning().settings();
        // The outcomes first, so that they never add up to more than was submitted.
        var outcomes = statistics.outcomes();
        var tasks = new PoolSnapshot.Tasks(
                engine.vitals().submitted(), outcomes, admission.callerRuns(), ((Rescuer) engine.waits()).rescued());
        int active = crew.active();
        int heldUp = doctor.heldByCallbacks();
        int queued = engine.vitals().queued(Math.max(active, crew.size() - heldUp));
        long remaining = Math.min(
                settings.queueCapacity() - queued,
                engine.tuning().bound() - engine.vitals().held());
        return new PoolSnapshot(
                engine.host().name(),
                engine.runState().state(),
                settings,
                new PoolSnapshot.Threads(crew.threads(), active + heldUp, crew.largest()),
                new PoolSnapshot.Queue(
                        queued, (int) Math.max(0, remaining), queued == 0 ? Duration.ZERO : doctor.oldestAge()),
                tasks,
                statistics.waitTime(),
                statistics.runTime(),
                Stream.concat(doctor.findings().stream(), permanentFindings.stream())
                        .toList());
    }
}
