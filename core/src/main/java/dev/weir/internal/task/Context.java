package dev.weir.internal.task;

import dev.weir.ContextPropagator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** What a task takes along from the thread that submitted or declared it. One thread at a time runs work in it. */
public final class Context {

    /** Nothing to take along, which is the common case and allocates nothing. */
    public static final Context EMPTY = new Context(null, null, null);

    private final @Nullable Map<String, String> mdc;
    private final @Nullable Wrapping wrapping;
    private final @Nullable Parent parent;

    private Context(@Nullable Map<String, String> mdc, @Nullable Wrapping wrapping, @Nullable Parent parent) {
        this.mdc = mdc;
        this.wrapping = wrapping;
        this.parent = parent;
    }

    public static Context capture(Host host) {
        return capture(host, false);
    }

    /** With {@code foreignStage}, this thread may be serving another user, and propagators are told so. */
    public static Context capture(Host host, boolean foreignStage) {
        Map<String, String> mdc = currentMdc();
        Wrapping wrapping = host.propagators().isEmpty() ? null : new Wrapping(host, foreignStage);
        Runner runner = Runner.current();
        Object item = runner == null ? null : runner.item();
        Parent parent = runner == null || item == null ? null : new Parent(runner, item);
        return mdc == null && wrapping == null && parent == null ? EMPTY : new Context(mdc, wrapping, parent);
    }

    /** The task, of any pool, that was running on the submitting thread, if any. */
    public @Nullable Parent parent() {
        return parent;
    }

    /** Does the work in this context, and gives the thread its own back. */
    public <T extends @Nullable Object> T call(Supplier<T> work) {
        Map<String, String> own = currentMdc();
        if (own != null || mdc != null) {
            setMdc(mdc);
        }
        try {
            return wrapping == null ? work.get() : wrapping.call(work);
        } finally {
            if (own == null && mdc != null) {
                MDC.clear(); // Looking first would copy the map.
            } else {
                setMdc(own);
            }
        }
    }

    /** Runs something of ours, such as logging, with the submitter's MDC on top of whatever the thread has. */
    public void withMdc(Runnable action) {
        Map<String, String> own = currentMdc();
        try {
            if (mdc != null) {
                mdc.forEach(MDC::put);
            }
            action.run();
        } finally {
            setMdc(own);
        }
    }

    private static @Nullable Map<String, String> currentMdc() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        return mdc == null || mdc.isEmpty() ? null : mdc;
    }

    private static void setMdc(@Nullable Map<String, String> mdc) {
        if (mdc == null) {
            clearMdc();
        } else {
            MDC.setContextMap(mdc);
        }
    }

    /** Looks first, because clearing removes thread-locals, which is slow. */
    static void clearMdc() {
        if (MDC.getCopyOfContextMap() != null) {
            MDC.clear();
        }
    }

    /** An item that submitted a task, and the thread on which it did. */
    public record Parent(Runner runner, Object item) {

        public boolean isStillRunning() {
            return runner.item() == item;
        }
    }

    /** Propagators wrap a task when they capture, before a stage's input is known. So they wrap this stand-in. */
    private static final class Wrapping implements Runnable {

        private final Host host;
        private final Runnable wrapped;
        private @Nullable Supplier<?> work;
        private @Nullable Object result;
        private @Nullable Throwable thrown;

        Wrapping(Host host, boolean foreignStage) {
            this.host = host;
            List<ContextPropagator> propagators = host.propagators();
            Runnable inner = this;
            for (int i = propagators.size() - 1; i >= 0; i--) {
                inner = foreignStage
                        ? propagators.get(i).wrapForeignStage(inner)
                        : propagators.get(i).wrap(inner);
            }
            wrapped = inner;
        }

        @Override
        public void run() {
            Supplier<?> pending = work;
            work = null; // A propagator that calls twice runs the work once.
            if (pending != null) {
                try {
                    result = pending.get();
                } catch (Throwable failure) {
                    thrown = failure;
                }
            }
        }

        /** A propagator that fails before the work fails the task. One that fails after it is only logged. */
        @SuppressWarnings({"unchecked", "NullAway"})
        <T extends @Nullable Object> T call(Supplier<T> supplier) {
            work = supplier;
            result = null;
            thrown = null;
            try {
                wrapped.run();
            } catch (Throwable failure) {
                if (work != null) {
                    throw failure;
                }
                host.log().troubleWith("a context propagator", failure);
            }
            if (work != null) {
                throw new IllegalStateException("A context propagator returned without running the task");
            }
            if (thrown != null) {
                throw Failures.rethrow(thrown);
            }
            return (T) result;
        }
    }
}
