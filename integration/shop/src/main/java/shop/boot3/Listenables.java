package shop.boot3;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncResult;
import org.springframework.stereotype.Service;
import org.springframework.util.concurrent.ListenableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An older application's {@code @Async} method. Spring 7 has removed its return type. */
@RestController
@SuppressWarnings({"deprecation", "removal"})
class Listenables {

    private final OldWork work;

    Listenables(OldWork work) {
        this.work = work;
    }

    @GetMapping("/listenable")
    CompletableFuture<String> listenable() {
        var thread = new CompletableFuture<String>();
        work.threadName().addCallback(thread::complete, thread::completeExceptionally);
        return thread;
    }

    @Service
    public static class OldWork {

        @Async("order-intake")
        public ListenableFuture<String> threadName() {
            return AsyncResult.forValue(Thread.currentThread().getName());
        }
    }
}
