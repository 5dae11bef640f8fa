package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import io.micrometer.tracing.TraceContext;

/**
 * Gives a task baggage of its own. Micrometer Tracing keeps baggage in the span and changes it in place, so threads that
 * share a span read, log and send each other's values. How to stop sharing depends on the tracer.
 */
interface BaggageCarrier {

    boolean canHoldBaggage(TraceContext span);

    /**
     * Captures the current span's baggage.
     *
     * @param observation carries the observation, which makes its own span current
     */
    Runnable carry(TraceContext span, ThreadContext observation, Runnable task);

    /** Returns a task that comes back to the span and baggage that this thread has now, without another copy. */
    Runnable resume(Runnable task);
}
