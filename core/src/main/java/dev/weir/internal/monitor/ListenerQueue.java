package dev.weir.internal.monitor;

import dev.weir.FindingListener;
import dev.weir.internal.log.FailureLog;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Calls one listener in order, off the monitor's thread. A listener that blocks holds up nothing but its own events. */
final class ListenerQueue {

    private static final int MAX_BACKLOG = 1000;

    private final FindingListener listener;
    private final Executor executor;
    private final FailureLog log;
    private final AtomicInteger backlog = new AtomicInteger();
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    ListenerQueue(FindingListener listener, Executor executor, FailureLog log) {
        this.listener = listener;
        this.executor = executor;
        this.log = log;
    }

    /** One thread at a time. */
    void add(Consumer<FindingListener> event) {
        if (backlog.get() >= MAX_BACKLOG) {
            log.warnAt(
                    "a missed finding",
                    null,
                    "a finding listener is " + MAX_BACKLOG + " events behind, and misses this one");
            return;
        }
        backlog.incrementAndGet();
        last = last.whenCompleteAsync(
                (nothing, never) -> {
                    try {
                        event.accept(listener);
                    } catch (Throwable failure) {
                        log.hookFailed("a finding listener", failure);
                    }
                    backlog.decrementAndGet();
                },
                executor);
    }
}
