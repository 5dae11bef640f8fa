package dev.weir.internal.context;

import dev.weir.ContextPropagator;
import dev.weir.internal.util.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/**
 * Running TransmittableThreadLocal's agent asks for its values in every pool, but the agent changes only the JDK's. Its
 * classes come with it, so they are reached by name.
 */
final class TransmittableThreadLocals {

    private TransmittableThreadLocals() {}

    /** What the agent does to each task, if it is running. */
    static Optional<ContextPropagator> propagator() {
        try {
            Class<?> agent = Class.forName("com.alibaba.ttl.threadpool.agent.TtlAgent");
            if (!(boolean) agent.getMethod("isTtlAgentLoaded").invoke(null)) {
                return Optional.empty();
            }
            MethodHandle wrap = MethodHandles.publicLookup()
                    .unreflect(Class.forName("com.alibaba.ttl.TtlRunnable")
                            .getMethod("get", Runnable.class, boolean.class, boolean.class));
            return Optional.of(task -> {
                try {
                    // Reusable, for periodic tasks; and a task that is wrapped already is left as it is.
                    return (Runnable) wrap.invoke(task, false, true);
                } catch (Throwable failure) {
                    throw Failures.rethrow(failure);
                }
            });
        } catch (ClassNotFoundException absent) {
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Weir does not know this version of TransmittableThreadLocal's agent", e);
        }
    }
}
