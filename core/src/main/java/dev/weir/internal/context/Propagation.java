package dev.weir.internal.context;

import dev.weir.ContextPropagator;
import dev.weir.PoolSettings;
import dev.weir.ThreadContext;
import dev.weir.internal.log.FailureLog;
import dev.weir.internal.mdc.LogStacks;
import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Captures a pool's {@link CapturedContext}s. From the outside in, a task runs in the MDC, the {@link ThreadContext}s, and the
 * application's propagators, which are called decorators here as in Spring.
 */
public final class Propagation {

    private static final Logger LOG = LoggerFactory.getLogger(Propagation.class);
    private static final Wrapping WRAP_OR_SKIP = orSkip(ContextPropagator::wrap);

    private final List<ThreadContext> threadContexts;
    private final List<ContextPropagator> decorators;
    private final FailureLog log;
    private final boolean mdcOnly;

    private volatile boolean runTimeLimited;
    private volatile boolean inheritsDeadline;

    public Propagation(List<ThreadContext> threadContexts, List<ContextPropagator> propagators, FailureLog log) {
        this.threadContexts = List.copyOf(threadContexts);
        this.decorators = Stream.concat(TransmittableThreadLocals.propagator().stream(), propagators.stream())
                .toList();
        this.log = log;
        this.mdcOnly = threadContexts.isEmpty() && decorators.isEmpty();
    }

    public void follow(PoolSettings settings) {
        runTimeLimited = settings.runTimeout() != null || settings.deadline() != null;
        inheritsDeadline = settings.inheritDeadline();
    }

    public boolean hasDecorators() {
        return !decorators.isEmpty();
    }

    /** A deadline that the pool would ignore is left out, since a task with no context is cheaper. */
    public CapturedContext capture() {
        Scope scope = Scope.current();
        return capture(ContextPropagator::wrap, inheritsDeadline ? scope : scope.withDeadline(Clock.NEVER), null);
    }

    /**
     * For a task whose future can have callbacks. If that times out, they run while the task is still inside its
     * decorators, so they need a capture of their own.
     */
    public CapturedContext captureForCallbacks(boolean foreignStage) {
        return captureWithSpare(foreignStage ? ContextPropagator::wrapForeignStage : ContextPropagator::wrap);
    }

    /** As {@link #capture()}, for a stage of a pool's future. A decorator that throws is left out. */
    public CapturedContext captureForStage() {
        return capture(WRAP_OR_SKIP, Scope.current(), null);
    }

    /** As {@link #captureForCallbacks}, for a stage of a pool's future. A decorator that throws is left out. */
    public CapturedContext captureForAsyncStage(boolean foreignStage) {
        return captureWithSpare(foreignStage ? orSkip(ContextPropagator::wrapForeignStage) : WRAP_OR_SKIP);
    }

    /**
     * A periodic task outlives the request that happened to schedule it, so the pool itself carries nothing into it. It
     * still undoes what a run leaves behind.
     */
    public CapturedContext captureForPeriodic() {
        if (mdcOnly) {
            return CapturedContext.EMPTY;
        }
        DecoratedCall call = decorate(ContextPropagator::wrap);
        call.wrapIn(run -> () -> runHidden(run));
        return new CapturedContext(null, call, !decorators.isEmpty(), null, Scope.NONE, null);
    }

    /** A call stays in its thread's context. The pool only reads the MDC, for the call's group and for reports. */
    public CapturedContext captureForCall() {
        return capture(null, Scope.current(), null);
    }

    private CapturedContext captureWithSpare(Wrapping wrapping) {
        Scope scope = Scope.current();
        boolean needsSpare = !mdcOnly && (runTimeLimited || (inheritsDeadline && scope.deadline() != Clock.NEVER));
        return capture(wrapping, scope, needsSpare ? capture(wrapping, scope, null) : null);
    }

    private CapturedContext capture(@Nullable Wrapping wrapping, Scope scope, @Nullable CapturedContext spare) {
        Map<String, String> mdc = Mdc.capture();
        DecoratedCall layers = mdcOnly || wrapping == null ? null : allLayers(wrapping);
        WorkerState worker = WorkerState.current();
        var parent = worker == null || (worker.item() == null && worker.lateWork() == null)
                ? null
                : new CapturedContext.Parent(worker, worker.sequence(), worker.lateWork());
        return mdc == null && layers == null && parent == null && scope.isNone()
                ? CapturedContext.EMPTY
                : new CapturedContext(mdc, layers, layers != null && !decorators.isEmpty(), parent, scope, spare);
    }

    private @Nullable DecoratedCall allLayers(Wrapping wrapping) {
        DecoratedCall call = decorate(wrapping);
        for (int i = threadContexts.size() - 1; i >= 0; i--) {
            call.wrapIn(threadContexts.get(i)::carry);
        }
        return call.hasLayers() ? call : null;
    }

    private DecoratedCall decorate(Wrapping wrapping) {
        var call = new DecoratedCall(log);
        for (int i = decorators.size() - 1; i >= 0; i--) {
            ContextPropagator decorator = decorators.get(i);
            call.wrapIn(task -> wrapping.apply(decorator, task));
        }
        return call;
    }

    /**
     * A decorator may insist on a request. Any code may add a stage to a future, and on other executors that calls no
     * decorator. The stage always gets a layer, so it counts as decorated and is kept off threads that serve somebody else.
     */
    @SuppressWarnings("UnnecessaryMethodReference")
    private static Wrapping orSkip(Wrapping wrapping) {
        return (decorator, task) -> {
            Runnable layer = task::run;
            try {
                return wrapping.apply(decorator, layer);
            } catch (RuntimeException e) {
                LOG.debug("A stage runs without a decorator that threw where the stage was declared", e);
                return layer;
            }
        };
    }

    /** Runs another user's work on this thread. */
    public void runHidden(Runnable work) {
        LogStacks.runHidden(() -> nest(0, ThreadContext::runHidden, work));
    }

    /** Runs this thread's own work, which may clear what the thread holds. */
    public void runAndRestore(Runnable work) {
        LogStacks.runAndRestore(() -> nest(0, ThreadContext::runAndRestore, work));
    }

    private void nest(int index, BiConsumer<ThreadContext, Runnable> way, Runnable work) {
        if (index == threadContexts.size()) {
            work.run();
        } else {
            way.accept(threadContexts.get(index), () -> nest(index + 1, way, work));
        }
    }

    /** Which of a decorator's methods is called. */
    private interface Wrapping {
        Runnable apply(ContextPropagator decorator, Runnable task);
    }
}
