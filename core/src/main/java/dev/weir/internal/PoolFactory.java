package dev.weir.internal;

import dev.weir.ContextPropagator;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSettings;
import dev.weir.PoolType;
import dev.weir.RejectionHandler;
import dev.weir.TaskListener;
import dev.weir.ThreadContext;
import dev.weir.ThreadKind;
import dev.weir.internal.context.Propagation;
import dev.weir.internal.deadlock.DeadlockDetector;
import dev.weir.internal.deadlock.JdkJoins;
import dev.weir.internal.fair.ServerThreadShares;
import dev.weir.internal.fair.SharingPolicy;
import dev.weir.internal.fair.SharingQueue;
import dev.weir.internal.foreign.Foreign;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.BareCalls;
import dev.weir.internal.kernel.Callers;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.keyed.KeyedDispatcher;
import dev.weir.internal.log.FailureLog;
import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.monitor.HealthMonitor;
import dev.weir.internal.monitor.SnapshotReader;
import dev.weir.internal.overload.AcceptedRequests;
import dev.weir.internal.queue.SegmentQueue;
import dev.weir.internal.schedule.Scheduler;
import dev.weir.internal.sizing.AdaptiveLimit;
import dev.weir.internal.spin.AdaptiveSpinWait;
import dev.weir.internal.spin.YieldThrottle;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.ExpectedFailures;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.threads.CallbackExecutor;
import dev.weir.internal.threads.ForkJoinThreads;
import dev.weir.internal.threads.PlatformThreads;
import dev.weir.internal.threads.ThreadSource;
import dev.weir.internal.threads.VirtualThreads;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.EarliestDeadline;
import dev.weir.internal.time.PoolTimer;
import dev.weir.internal.timeout.QueueTimeout;
import dev.weir.internal.timeout.RunTimeout;
import dev.weir.internal.timeout.RunningDeadlines;
import dev.weir.internal.timeout.WaitingDeadlines;
import dev.weir.internal.worker.PoolId;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WaitHandler;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Wires one pool together. No other class knows all the parts. */
public final class PoolFactory {

    private PoolFactory() {}

    public static ManagedExecutor build(
            String name,
            PoolSettings settings,
            @Nullable ThreadFactory factory,
            @Nullable RejectionHandler handler,
            ExpectedFailures expected,
            List<TaskListener> listeners,
            List<ThreadContext> threadContexts,
            List<ContextPropagator> propagators) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        var throttle = new YieldThrottle();
        var log = new FailureLog(name, LoggerFactory.getLogger("dev.weir.pool." + name), Clock::now);
        // Virtual threads are daemons, so it falls to the timer to keep the JVM alive until a scheduled task is due.
        boolean scheduled = settings.type() == PoolType.SCHEDULED;
        var timer =
                new PoolTimer(name, !scheduled || settings.threads() != ThreadKind.VIRTUAL, logAs("the timer", log));
        var pool = new PoolServices(
                new PoolId(),
                name,
                new Statistics(name),
                log,
                expected,
                List.copyOf(listeners),
                new Propagation(threadContexts, propagators, log),
                new CallbackExecutor("weir-callback-" + name, loader, Mdc::reset, logAs("a callback", log)),
                new CallbackExecutor("weir-background-" + name, loader, Mdc::reset, logAs("background work", log)),
                AdaptiveSpinWait.forResult(throttle),
                new EarliestDeadline(timer::wakeBy),
                new EarliestDeadline(timer::wakeBy));

        var queue = new SharingQueue(new SegmentQueue(throttle::yieldAfterContention));
        var kernel = new Kernel(
                pool, settings, queue, threadSource(settings, factory, loader, pool, timer), timer, throttle);

        PoolParts parts = addFeatures(kernel, queue, timer, handler, scheduled);
        kernel.applyLimits();
        return scheduled ? new ScheduledPool(parts, null, null) : new Pool(parts, null, kernel, null, Scope.NONE);
    }

    private static PoolParts addFeatures(
            Kernel kernel, SharingQueue queue, PoolTimer timer, @Nullable RejectionHandler handler, boolean scheduled) {
        PoolView view = kernel.view();
        var keyed = new KeyedDispatcher(kernel);
        var monitor = new HealthMonitor(view, keyed, timer::wakeBy, Foreign.problem());
        var policy = new AcceptedRequests(view, new SharingPolicy(queue, view, kernel::growTo));
        var admission = new Admission(kernel, policy, handler, monitor::noteRefusal);
        var callers = new Callers(kernel, admission);
        var scheduler = new Scheduler(kernel, admission);
        var deadlocks = new DeadlockDetector(view, kernel.compensationThreads(), monitor::noteDeadlock);

        var adaptiveLimit = new AdaptiveLimit(view, kernel::setThreadLimit, kernel::setShownRate);
        WaitHandler.OF_POOL.set(view.pool().id(), deadlocks);
        queue.attach(view, kernel::wakeWorkers, timer::wakeBy, kernel::asTask);
        kernel.onLimitsChanged(queue::applyLimits);
        kernel.addBacklog(keyed);
        if (scheduled) {
            kernel.addBacklog(scheduler);
            timer.add(scheduler); // First, so that the others see the tasks that it has just queued.
        }
        timer.add(kernel.housekeeping());
        timer.add(new QueueTimeout(view, kernel.expiry(), keyed::visitWaiting));
        timer.add(new WaitingDeadlines(view, kernel.expiry(), keyed::visitWaiting, admission.callerRuns()));
        timer.add(new RunningDeadlines(view, admission.callerRuns()));
        timer.add(new RunTimeout(view));
        timer.add(adaptiveLimit);
        timer.add(queue);
        timer.add(deadlocks);
        timer.add(new JdkJoins(view, kernel.expiry(), monitor::noteDeadlock));
        timer.add(monitor);
        kernel.onTermination(timer::stop);
        kernel.onTermination(monitor::close);
        return new PoolParts(
                kernel,
                queue,
                admission,
                new BareCalls(kernel),
                callers,
                new ServerThreadShares(callers, admission),
                keyed,
                scheduler,
                adaptiveLimit,
                monitor,
                new SnapshotReader(view, monitor, admission.callerRuns()::count, deadlocks::rescued));
    }

    private static ThreadSource threadSource(
            PoolSettings settings,
            @Nullable ThreadFactory factory,
            ClassLoader loader,
            PoolServices pool,
            PoolTimer timer) {
        if (settings.type() == PoolType.WORK_STEALING) {
            return new ForkJoinThreads(settings, loader, pool.background(), timer);
        }
        return settings.threads() == ThreadKind.VIRTUAL
                ? new VirtualThreads(settings.threadNamePrefix(), loader)
                : new PlatformThreads(settings.threadNamePrefix(), loader, factory);
    }

    private static Consumer<Throwable> logAs(String source, FailureLog log) {
        return failure -> log.hookFailed(source, failure);
    }
}
