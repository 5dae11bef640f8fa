package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Some of the values that are registered with Micrometer's context-propagation library. What the submitter lacks is
 * cleared for the task, so it never sees what its thread held before.
 */
final class MicrometerContext implements ThreadContext {

    private enum Kind {
        OBSERVATION,
        /** The span and its baggage. Their accessors write into the span, which the submitter still uses. */
        SPAN,
        /** The pool itself looks after the MDC, and {@link LoginContext} after the login. */
        HANDLED_ELSEWHERE,
        /** Any of these may identify a user. */
        OTHER;

        static Kind of(Object key) {
            if (!(key instanceof String name)) {
                return OTHER;
            }
            return switch (name) {
                case "micrometer.observation" -> OBSERVATION;
                case "micrometer.tracing", "micrometer.tracing.baggage" -> SPAN;
                case "cp.slf4j", "org.springframework.security.core.context.SecurityContext" -> HANDLED_ELSEWHERE;
                default -> OTHER;
            };
        }
    }

    /** A live view. */
    private static final List<ThreadLocalAccessor<?>> ACCESSORS =
            ContextRegistry.getInstance().getThreadLocalAccessors();

    private final Predicate<Kind> kinds;
    private final ContextSnapshotFactory snapshots;
    private final ContextSnapshot empty;

    private MicrometerContext(Predicate<Kind> kinds) {
        this.kinds = kinds;
        this.snapshots = ContextSnapshotFactory.builder()
                .clearMissing(true)
                .captureKeyPredicate(this::includes)
                .build();
        this.empty = snapshots.captureFrom();
    }

    /** The observation, and the span unless something else carries its baggage. */
    static ThreadContext tracing(BooleanSupplier baggageIsCarried) {
        return new MicrometerContext(
                kind -> kind == Kind.OBSERVATION || (kind == Kind.SPAN && !baggageIsCarried.getAsBoolean()));
    }

    static ThreadContext otherValues() {
        return new MicrometerContext(kind -> kind == Kind.OTHER);
    }

    /** The keys of the accessors that are not Spring's, the MDC's or tracing's. */
    static List<String> unknownKeys() {
        return ACCESSORS.stream()
                .filter(accessor -> !accessor.getClass().getName().startsWith("org.springframework."))
                .map(ThreadLocalAccessor::key)
                .filter(key -> Kind.of(key) == Kind.OTHER)
                .map(String::valueOf)
                .toList();
    }

    @Override
    public Runnable carry(Runnable task) {
        if (hasNoValues()) {
            return () -> runHidden(task);
        }
        ContextSnapshot snapshot = snapshots.captureAll();
        return () -> runIn(snapshot, task);
    }

    @Override
    public void runHidden(Runnable task) {
        if (hasNoValues()) {
            runAndClear(task);
        } else {
            runIn(empty, task);
        }
    }

    @Override
    public void runAndRestore(Runnable task) {
        if (hasNoValues()) {
            runAndClear(task);
        } else {
            runIn(snapshots.captureAll(), task);
        }
    }

    /** Of this thread. It is the common case, and needs no snapshot. */
    private boolean hasNoValues() {
        for (ThreadLocalAccessor<?> accessor : ACCESSORS) {
            if (hasValue(accessor)) {
                return false;
            }
        }
        return true;
    }

    /** Removes only what the task leaves. A snapshot would remove every thread-local twice, which is slow. */
    private void runAndClear(Runnable task) {
        try {
            task.run();
        } finally {
            for (ThreadLocalAccessor<?> accessor : ACCESSORS) {
                if (hasValue(accessor)) {
                    accessor.restore();
                }
            }
        }
    }

    private boolean hasValue(ThreadLocalAccessor<?> accessor) {
        return includes(accessor.key()) && accessor.getValue() != null;
    }

    private void runIn(ContextSnapshot snapshot, Runnable task) {
        try (ContextSnapshot.Scope ignored = snapshot.setThreadLocals(this::includes)) {
            task.run();
        }
    }

    private boolean includes(Object key) {
        return kinds.test(Kind.of(key));
    }
}
