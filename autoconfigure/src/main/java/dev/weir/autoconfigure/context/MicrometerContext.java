package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Some of the values that are registered with Micrometer's context-propagation library. What the submitter lacks is
 * cleared for the task, so it never sees what its thread held before.
 */
final class MicrometerContext implements ThreadContext {

    /** The keys of the observation, the span and its baggage. Any other may identify a user. */
    private static final Set<Object> TRACING =
            Set.of("micrometer.observation", "micrometer.tracing", "micrometer.tracing.baggage");

    /** The pool itself looks after the MDC, and {@link LoginContext} after the login. */
    private static final Set<Object> HANDLED_ELSEWHERE =
            Set.of("cp.slf4j", "org.springframework.security.core.context.SecurityContext");

    private final Predicate<Object> keys;
    private final ContextSnapshotFactory snapshots;
    private final ContextSnapshot empty;

    private MicrometerContext(Predicate<Object> keys) {
        this.keys = keys;
        this.snapshots = ContextSnapshotFactory.builder()
                .clearMissing(true)
                .captureKeyPredicate(keys)
                .build();
        this.empty = snapshots.captureFrom();
    }

    static ThreadContext tracing() {
        return new MicrometerContext(TRACING::contains);
    }

    static ThreadContext otherValues() {
        return new MicrometerContext(MicrometerContext::isOtherValue);
    }

    /** The keys of the accessors that are not Spring's, the MDC's or tracing's. */
    static List<String> unknownKeys() {
        return ContextRegistry.getInstance().getThreadLocalAccessors().stream()
                .filter(accessor -> !accessor.getClass().getName().startsWith("org.springframework."))
                .map(ThreadLocalAccessor::key)
                .filter(MicrometerContext::isOtherValue)
                .map(String::valueOf)
                .toList();
    }

    @Override
    public Runnable carry(Runnable task) {
        ContextSnapshot snapshot = snapshots.captureAll();
        return () -> runIn(snapshot, task);
    }

    @Override
    public void runHidden(Runnable task) {
        runIn(empty, task);
    }

    @Override
    public void runAndRestore(Runnable task) {
        runIn(snapshots.captureAll(), task);
    }

    private void runIn(ContextSnapshot snapshot, Runnable task) {
        try (ContextSnapshot.Scope ignored = snapshot.setThreadLocals(keys)) {
            task.run();
        }
    }

    private static boolean isOtherValue(Object key) {
        return !TRACING.contains(key) && !HANDLED_ELSEWHERE.contains(key);
    }
}
