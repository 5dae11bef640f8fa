package billing;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** A slow dependency. It can be made to stall until the shutdown begins, which leaves a backlog to drain. */
@Service
public class Prices {

    private static final long LATENCY_NANOS = 10_000_000;

    private final CompletableFuture<Void> closing = new CompletableFuture<>();

    public int find(boolean stall) {
        if (stall) {
            closing.join();
        }
        LockSupport.parkNanos(LATENCY_NANOS);
        return 100;
    }

    @Async("pricing")
    public CompletableFuture<Integer> findLater(boolean stall) {
        return CompletableFuture.completedFuture(find(stall));
    }

    @EventListener(ContextClosedEvent.class)
    public void onClose() {
        closing.complete(null);
    }
}
