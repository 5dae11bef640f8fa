package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

/** Nothing leaks between tasks. */
class IsolationTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final ThreadLocal<String> LOGIN = new ThreadLocal<>();

    private static final ContextPropagator CARRY_LOGIN = task -> {
        String login = LOGIN.get();
        return () -> {
            String own = LOGIN.get();
            LOGIN.set(login);
            try {
                task.run();
            } finally {
                LOGIN.set(own);
            }
        };
    };

    @AfterEach
    void logOut() {
        LOGIN.remove();
    }

    @ParameterizedTest
    @EnumSource
    void aTaskSeesItsSubmittersMdcAndTheNextDoesNot(WayIn way) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        var seen = new AtomicReference<String>();
        MDC.put("user", "a");
        way.offer(pool, () -> seen.set(MDC.get("user"))).get();
        MDC.clear();

        assertThat(seen).hasValue("a");
        assertThat(pool.submit(() -> MDC.get("user")).get()).isNull();
    }

    @Test
    void whatATaskLeavesOnTheThreadIsUndone() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        var dirty = new AtomicInteger();
        pool.reconfigure(s -> s.rejectionPolicy(RejectionPolicy.BLOCK));
        Runnable messy = () -> {
            Thread thread = Thread.currentThread();
            if (thread.isInterrupted() || MDC.get("left") != null || !loader.equals(thread.getContextClassLoader())) {
                dirty.incrementAndGet();
            }
            MDC.put("left", "behind");
            thread.setContextClassLoader(null);
            thread.interrupt();
        };
        // Until the flood is sampled, so that untimed tasks are covered too.
        eventually(() -> {
            IntStream.range(0, 20_000).forEach(i -> pool.execute(messy));
            return atRest(pool).succeeded() != pool.snapshot().runTime().count();
        });
        pool.submit(messy).get();

        assertThat(dirty).hasValue(0);
    }

    @Test
    void callerRunsGivesTheCallerItsOwnBack() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        pools.occupy(pool, 1);
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        MDC.put("user", "caller");

        pool.execute(() -> {
            MDC.put("user", "task");
            Thread.currentThread().setContextClassLoader(null);
        });

        assertThat(MDC.get("user")).isEqualTo("caller");
        assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(loader);
    }

    @Test
    void twoUsersChainingOnOneFutureEachKeepTheirLogin() {
        ManagedExecutor pool = pools.pool(builder -> builder.contextPropagator(CARRY_LOGIN));
        Gate gate = pools.gate();
        LOGIN.set("first");
        var shared = pool.supplyAsync(() -> gate.pass(LOGIN.get()));
        LOGIN.set("second");
        var async = shared.thenApplyAsync(value -> LOGIN.get());
        var plain = shared.thenApply(value -> LOGIN.get());
        gate.open();

        assertThat(List.of(shared.join(), async.join(), plain.join())).containsExactly("first", "second", "second");
    }

    @Test
    void aDecoratorThatClearsUpLeavesTheDeclaringThreadAlone() {
        ManagedExecutor pool = pools.pool(builder -> builder.contextPropagator(task -> () -> {
            task.run();
            LOGIN.remove();
        }));
        LOGIN.set("mine");
        pool.all().thenRun(() -> {}).join();
        assertThat(LOGIN.get()).isEqualTo("mine");
    }

    @Test
    void aStageOfAJdkFutureGetsTheContextOfWhoeverCompletesItsSource() {
        ManagedExecutor pool = pools.pool(builder -> builder.contextPropagator(CARRY_LOGIN));
        var shared = new CompletableFuture<String>();
        var stage = shared.thenApplyAsync(value -> LOGIN.get() + " " + MDC.get("trace"), pool);

        LOGIN.set("completer");
        MDC.put("trace", "t-1");
        shared.complete("");

        assertThat(stage.join()).isEqualTo("completer t-1");
    }

    @Test
    void whatATaskPushesOnAnMdcStackIsGoneForTheNext() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));

        pool.execute(() -> MDC.pushByKey("step", "first"));

        assertThat(pool.submit(() -> MDC.popByKey("step")).get()).isNull();
    }
}
