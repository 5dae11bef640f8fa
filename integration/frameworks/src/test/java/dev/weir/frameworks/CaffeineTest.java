package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.JDK_SCHEDULER;
import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;

class CaffeineTest {

    record Caches(
            @Qualifier("loads") Executor executor,
            @Qualifier("timers") ScheduledExecutorService timers,
            Probe probe) {

        AsyncLoadingCache<String, String> withLife(Duration life) {
            return Caffeine.newBuilder()
                    .executor(executor)
                    .scheduler(Scheduler.forScheduledExecutorService(timers))
                    .expireAfterWrite(life)
                    .removalListener((removed, value, cause) -> probe.note(removed + " " + cause))
                    .buildAsync(loaded -> probe.note(loaded + " loaded"));
        }
    }

    @Test
    void entriesExpireAndAPendingExpiryDoesNotDisturbTheClose() throws Exception {
        Observed seen = new Comparison(Caches.class)
                .move("loads", TASK_EXECUTOR, 2)
                .move("timers", JDK_SCHEDULER, 1)
                .assertSame((context, probe) -> {
                    var stock = context.getBean(Caches.class).withLife(Duration.ofHours(1));
                    var prices = context.getBean(Caches.class).withLife(Duration.ofMillis(100));
                    assertThat(stock.get("stock").join()).isEqualTo("stock loaded");
                    assertThat(prices.get("price").join()).isEqualTo("price loaded");
                    probe.await(3);
                    assertThat(prices.asMap()).isEmpty();
                });

        assertThat(seen.results()).containsExactly("price EXPIRED", "price loaded", "stock loaded");
        assertThat(seen.warnings()).isEmpty();
    }
}
