package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.Set;

/**
 * Carries whatever is registered with Micrometer's context-propagation library. What the submitter lacks is cleared
 * for the task, so it never sees what its thread held before.
 */
final class MicrometerPropagator implements ContextPropagator {

    /** The keys of the observation, the span, its baggage and the MDC. Any other may identify a user. */
    private static final Set<Object> TRACING =
            Set.of("micrometer.observation", "micrometer.tracing", "micrometer.tracing.baggage", "cp.slf4j");

    private final ContextSnapshotFactory everything =
            ContextSnapshotFactory.builder().clearMissing(true).build();
    private final ContextSnapshotFactory tracingOnly = ContextSnapshotFactory.builder()
            .clearMissing(true)
            .captureKeyPredicate(TRACING::contains)
            .build();

    @Override
    public Runnable wrap(Runnable task) {
        return everything.captureAll().wrap(task);
    }

    @Override
    public Runnable wrapForeignStage(Runnable task) {
        return tracingOnly.captureAll().wrap(task);
    }
}
