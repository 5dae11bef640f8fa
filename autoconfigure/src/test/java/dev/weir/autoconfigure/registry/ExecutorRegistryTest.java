package dev.weir.autoconfigure.registry;

import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.TaskListener;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class ExecutorRegistryTest {

    record Seen(Optional<ManagedExecutor> configured, Optional<ManagedExecutor> own, List<ManagedExecutor> all) {}

    @Configuration(proxyBeanMethods = false)
    static class EarlyCaller {
        @Bean
        Seen seen(ExecutorRegistry registry) {
            return new Seen(registry.find("a"), registry.find("reports"), registry.all());
        }

        @Bean
        ManagedExecutor reports() {
            return ManagedExecutor.builder("reports").build();
        }
    }

    @Test
    void aBeanMethodFindsPoolsThatSpringHasNotReachedYet() {
        withWeir("pools.a.max-size=1").withUserConfiguration(EarlyCaller.class).run(context -> {
            Seen seen = context.getBean(Seen.class);

            assertThat(seen.configured()).containsSame(pool(context, "a"));
            assertThat(seen.own()).containsSame(pool(context, "reports"));
            assertThat(seen.all()).hasSize(2);
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class CallerThatPoolsNeed {
        @Bean
        TaskListener listener(ExecutorRegistry registry) {
            assertThat(registry.all()).isEmpty();
            return new TaskListener() {};
        }
    }

    @Test
    void aBeanThatThePoolsNeedMayStillAsk() {
        withWeir("pools.a.max-size=1", "pools.b.max-size=1")
                .withUserConfiguration(CallerThatPoolsNeed.class)
                .run(context -> assertThat(
                                context.getBean(ExecutorRegistry.class).all())
                        .hasSize(2));
    }

    @Test
    void awaitIdleFollowsAChainFromPoolToPoolAndIgnoresTasksThatAreNotDue() {
        withWeir("pools.a.max-size=1", "pools.jobs.type=scheduled").run(context -> {
            var jobs = context.getBean("jobs", ManagedScheduledExecutor.class);
            jobs.scheduleAtFixedRate(() -> {}, 0, 1, TimeUnit.HOURS);
            for (int round = 0; round < 200; round++) {
                var left = new AtomicInteger(50);
                hop(List.of(pool(context, "a"), jobs), left);

                context.getBean(ExecutorRegistry.class).awaitIdle(Duration.ofSeconds(10));

                assertThat(left).hasValue(0);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"standard", "scheduled"})
    void awaitIdleNamesThePoolThatStaysBusy(String type) {
        withWeir("pools.a.max-size=1", "pools.a.type=" + type, "pools.b.max-size=1")
                .run(context -> {
                    CountDownLatch release = occupy(pool(context, "a"));
                    pool(context, "a").execute(() -> {});

                    assertThatExceptionOfType(TimeoutException.class)
                            .isThrownBy(() ->
                                    context.getBean(ExecutorRegistry.class).awaitIdle(Duration.ofMillis(10)))
                            .withMessage("The pools are not idle after 10ms: 'a' has 1 running and 1 queued");
                    release.countDown();
                });
    }

    @Test
    void awaitSuccessFailsOnceForEachTaskThatThrew() {
        withWeir("pools.a.max-size=1").run(context -> {
            ExecutorRegistry pools = context.getBean(ExecutorRegistry.class);
            Duration timeout = Duration.ofSeconds(10);
            Runnable broken = () -> Integer.parseInt("x");
            for (int round = 0; round < 2; round++) {
                pool(context, "a").named("parse").execute(broken);

                assertThatExceptionOfType(AssertionError.class)
                        .isThrownBy(() -> pools.awaitSuccess(timeout))
                        .withMessageStartingWith(
                                "Task 'parse' of pool 'a' failed with java.lang.NumberFormatException: For input")
                        .withMessageContaining("ExecutorRegistryTest.java");
                pools.awaitSuccess(timeout);
            }

            pool(context, "a").execute(broken);
            pools.awaitIdle(timeout);
            pools.awaitSuccess(timeout);
        });
    }

    private static void hop(List<ManagedExecutor> pools, AtomicInteger left) {
        pools.get(left.get() % 2).execute(() -> {
            if (left.decrementAndGet() > 0) {
                hop(pools, left);
            }
        });
    }
}
