package billing;

import jakarta.annotation.PreDestroy;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Keeps audit entries in memory, and writes them without waiting: one at a time, and the rest at shutdown. */
@Component
class Audit {

    private record Pending(String tenant, String invoice) {}

    private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();
    private final Entries entries;
    private final Executor writes;

    Audit(Entries entries, @Qualifier("writes") Executor writes) {
        this.entries = entries;
        this.writes = writes;
    }

    void add(String invoice) {
        pending.add(new Pending(Tenant.current(), invoice));
    }

    @Scheduled(fixedDelay = 200, scheduler = "jobs")
    void flushOne() {
        flush("scheduled audit");
    }

    @PreDestroy
    void flushAll() {
        while (!pending.isEmpty()) {
            flush("final audit");
        }
    }

    private void flush(String kind) {
        Pending next = pending.poll();
        if (next != null) {
            Tenant.run(
                    next.tenant(), () -> CompletableFuture.runAsync(() -> entries.write(next.invoice(), kind), writes));
        }
    }
}
