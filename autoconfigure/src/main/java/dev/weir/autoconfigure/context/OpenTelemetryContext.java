package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import io.opentelemetry.context.Context;

/** OpenTelemetry's span and baggage, whether they come from its SDK or from its Java agent. */
final class OpenTelemetryContext implements ThreadContext {

    @Override
    public Runnable carry(Runnable task) {
        return Context.current().wrap(task);
    }

    @Override
    public void runHidden(Runnable task) {
        Context.root().wrap(task).run();
    }

    @Override
    public void runAndRestore(Runnable task) {
        carry(task).run();
    }
}
