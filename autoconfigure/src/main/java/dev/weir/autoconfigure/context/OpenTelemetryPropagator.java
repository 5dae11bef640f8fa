package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import io.opentelemetry.context.Context;

/** Continues OpenTelemetry's traces. Its Java agent does so only for executors that it knows by name. */
final class OpenTelemetryPropagator implements ContextPropagator {

    @Override
    public Runnable wrap(Runnable task) {
        return Context.current().wrap(task);
    }

    @Override
    public Runnable wrapForeignStage(Runnable task) {
        return wrap(task);
    }
}
