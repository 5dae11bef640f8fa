package shop.web;

import dev.weir.ManagedExecutor;
import io.opentelemetry.api.trace.Span;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Traces {

    private final ManagedExecutor pool;

    Traces(@Qualifier("mail") ManagedExecutor pool) {
        this.pool = pool;
    }

    /** The trace of the request, and then of a task for each way into the pool. */
    @GetMapping("/traces")
    String traces() throws Exception {
        var executed = new CompletableFuture<String>();
        pool.execute(() -> executed.complete(trace()));
        return String.join(
                " ",
                trace(),
                executed.get(),
                pool.submit(Traces::trace).get(),
                pool.supplyAsync(Traces::trace).get(),
                pool.runAsync(() -> {}).thenApplyAsync(none -> trace()).get(),
                CompletableFuture.supplyAsync(Traces::trace, pool).get());
    }

    private static String trace() {
        return Span.current().getSpanContext().getTraceId();
    }
}
