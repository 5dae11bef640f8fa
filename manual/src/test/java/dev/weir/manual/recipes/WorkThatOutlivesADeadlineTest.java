package dev.weir.manual.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Deadline;
import dev.weir.ManagedExecutor;
import dev.weir.manual.YamlExamples;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** What {@code deadlines.md} promises of {@code @Async} methods, after-commit listeners and shared loads. */
class WorkThatOutlivesADeadlineTest {

    private final ApplicationContextRunner application = YamlExamples.application()
            .withUserConfiguration(Recipe.Async.class)
            .withBean(Shop.class)
            .withPropertyValues("weir.pools.mail.max-size=1", "weir.pools.lookups.inherit-deadline=true");

    record Ordered(CompletableFuture<Optional<Duration>> receipt) {}

    static class Shop {

        @Async("mail")
        @TransactionalEventListener
        public void sendReceipt(Ordered order) {
            order.receipt().complete(Deadline.remaining());
        }

        @Async("lookups")
        public CompletableFuture<Optional<Duration>> lookUp(Runnable work) {
            work.run();
            return CompletableFuture.completedFuture(Deadline.remaining());
        }
    }

    @Test
    void anOrderThatCommitsLateStillGetsItsReceipt() {
        application.withConfiguration(Database.CONFIGURATION).run(context -> {
            var order = new Ordered(new CompletableFuture<>());

            Deadline.within(
                    Duration.ZERO,
                    () -> context.getBean(TransactionTemplate.class).execute(transaction -> {
                        context.publishEvent(order);
                        return null;
                    }));

            assertThat(order.receipt()).succeedsWithin(Duration.ofSeconds(20)).isEqualTo(Optional.empty());
        });
    }

    @Test
    void anAsyncMethodOnAPoolThatInheritsObeys() {
        application.run(context -> {
            Shop shop = context.getBean(Shop.class);

            assertThat(Deadline.within(Duration.ofHours(1), () -> shop.lookUp(() -> {}))
                            .join())
                    .isPresent();
            assertThatThrownBy(() -> Deadline.within(Duration.ZERO, () -> shop.lookUp(() -> {})))
                    .isInstanceOf(RejectedExecutionException.class);
        });
    }

    @Test
    void aSharedLoadServesALaterRequestAlthoughTheFirstWasLate() {
        application.run(context -> {
            Shop shop = context.getBean(Shop.class);
            ManagedExecutor lookups = Recipe.pool(context, "lookups");
            ManagedExecutor other = Recipe.pool(context, "mail");
            var source = new Gate();
            Map<String, CompletableFuture<?>> cache = new ConcurrentHashMap<>();

            Deadline.within(Duration.ZERO, () -> {
                cache.computeIfAbsent("async", key -> Deadline.none(() -> shop.lookUp(source::pass)));
                cache.computeIfAbsent("jdk", key -> CompletableFuture.runAsync(source::pass, other));
                return cache.computeIfAbsent("own", key -> other.runAsync(source::pass));
            });
            var pages = Deadline.within(
                    Duration.ofHours(1),
                    () -> cache.values().stream()
                            .map(load -> load.thenApplyAsync(value -> "page", lookups))
                            .toList());
            source.open();

            assertThat(pages).extracting(CompletableFuture::join).containsExactly("page", "page", "page");
        });
    }
}
