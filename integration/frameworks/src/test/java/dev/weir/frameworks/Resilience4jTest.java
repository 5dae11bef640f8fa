package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.JDK_POOL;
import static dev.weir.frameworks.Replaced.JDK_SCHEDULER;
import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;

class Resilience4jTest {

    record Payments(
            @Qualifier("timers") ScheduledExecutorService timers,
            @Qualifier("calls") Executor calls,
            Probe probe) {

        /** The first attempt hangs, the next two are declined, and the fourth succeeds. */
        String pay() {
            var attempts = new AtomicInteger();
            Supplier<CompletableFuture<String>> call = () -> attempts.incrementAndGet() == 1
                    ? new CompletableFuture<>()
                    : CompletableFuture.supplyAsync(() -> probe.note(attempts.get() < 4 ? "declined" : "paid"), calls);
            var retry = Retry.of(
                    "pay",
                    RetryConfig.custom()
                            .maxAttempts(4)
                            .waitDuration(Duration.ofMillis(300))
                            .retryOnResult("declined"::equals)
                            .build());
            return retry.executeCompletionStage(
                            timers,
                            () -> limit(attempts.get() == 0 ? 100 : 60_000).executeCompletionStage(timers, call))
                    .toCompletableFuture()
                    .join();
        }

        private static TimeLimiter limit(int millis) {
            return TimeLimiter.of(Duration.ofMillis(millis));
        }
    }

    @Test
    void anOrderThatIsBeingRetriedFinishesAtShutdown() throws Exception {
        Observed seen = new Comparison(Payments.class)
                .move("orders", TASK_EXECUTOR, 2)
                .move("calls", JDK_POOL, 2)
                .move("timers", JDK_SCHEDULER, 1)
                .assertSame((context, probe) -> {
                    Payments payments = context.getBean(Payments.class);
                    context.getBean("orders", Executor.class).execute(() -> {
                        probe.note("order started");
                        probe.note("order " + payments.pay());
                    });
                    probe.await(1);
                });

        assertThat(seen.results()).containsExactly("declined", "declined", "order paid", "order started", "paid");
        assertThat(seen.warnings()).isEmpty();
    }
}
