package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Caller;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class CallTest {

    private static final Duration BRIEF = Duration.ofMillis(30);

    @RegisterExtension
    final Pools pools = new Pools();

    @Test
    void aCallRunsOnItsCallerWithItsThreadLocalsAndNoDecorator() {
        var decorated = new AtomicInteger();
        var local = ThreadLocal.withInitial(() -> "none");
        var pool = pools.pool(b -> b.contextPropagator(task -> {
            decorated.incrementAndGet();
            return task;
        }));
        local.set("mine");
        MDC.put("user", "before");

        List<Object> seen = pool.call(() -> {
            MDC.put("user", "inside");
            return List.of(Thread.currentThread(), local.get());
        });

        assertThat(seen).containsExactly(Thread.currentThread(), "mine");
        assertThat(MDC.get("user")).isEqualTo("inside");
        assertThat(decorated).hasValue(0);
        assertThat(pool.snapshot().tasks().succeeded()).isEqualTo(1);
    }

    @Test
    void anExceptionReachesTheCallerAndIsCountedButNotLogged() {
        var pool = pools.pool(b -> {});
        var thrown = new IOException("disk");

        assertThatThrownBy(() -> pool.named("read").call(() -> {
                    throw thrown;
                }))
                .isSameAs(thrown);

        assertThat(pool.snapshot().tasks().failed()).isEqualTo(1);
        assertThat(pool.diagnose().failures()).singleElement().satisfies(group -> {
            assertThat(group.taskName()).isEqualTo("read");
            assertThat(group.exception()).isEqualTo(IOException.class.getName());
        });
        assertThat(pools.errors()).isEmpty();
    }

    @Test
    void aPoolThatGetsOnlyCallsStartsNoWorkerAndServesThemInOrder() {
        var pool = pools.pool(b -> b.maxSize(1));
        Gate gate = Caller.occupy(pools, pool, 1);
        List<Integer> order = new CopyOnWriteArrayList<>();
        var waiting = List.of(1, 2, 3).stream()
                .map(number -> Caller.queue(pool, () -> order.add(number)))
                .toList();

        gate.open();

        waiting.forEach(Caller::result);
        assertThat(order).containsExactly(1, 2, 3);
        assertThat(pool.snapshot().threads().largest()).isZero();
    }

    @Test
    void aCallDoesNotWaitBehindTasksWhileAPermitIsFree() {
        var pool = pools.pool(b -> b.coreSize(1).maxSize(3).growth(Growth.QUEUE_FIRST));
        Gate gate = pools.occupy(pool, 1);
        pool.execute(gate);

        assertThat(pool.call(() -> "ran")).isEqualTo("ran");
    }

    @ParameterizedTest
    @EnumSource(value = RejectionPolicy.class)
    void aFullPoolRefusesACallUnderEveryPolicy(RejectionPolicy policy) {
        var pool = pools.pool(
                b -> b.maxSize(1).queueCapacity(1).rejectionPolicy(policy).blockTimeout(BRIEF));
        pools.occupy(pool, 1);
        var queued = pool.runAsync(() -> {});

        assertThatThrownBy(() -> pool.call(() -> "ran")).isInstanceOf(RejectedExecutionException.class);

        assertThat(queued).isNotDone();
        assertThat(pool.snapshot().tasks().rejected()).isEqualTo(1);
        assertThat(pools.errors()).isEmpty();
    }

    @Test
    void aRejectionHandlerNeverSeesACall() {
        var handled = new AtomicInteger();
        var pool =
                pools.pool(b -> b.maxSize(1).queueCapacity(0).rejectionHandler(rejection -> handled.incrementAndGet()));
        pools.occupy(pool, 1);

        assertThatThrownBy(() -> pool.call(() -> "ran")).isInstanceOf(RejectedExecutionException.class);
        assertThat(handled).hasValue(0);
    }

    @Test
    void aNewerTaskDoesNotEvictAWaitingCall() {
        var pool = pools.pool(b -> b.maxSize(1).queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate gate = pools.occupy(pool, 1);
        var waiting = Caller.queue(pool, () -> "ran");

        assertThat(pool.runAsync(() -> {})).isCompletedExceptionally();

        gate.open();
        assertThat(waiting.result()).isEqualTo("ran");
    }

    @Test
    void aCallWaitsNoLongerThanTheQueueTimeout() {
        var pool = pools.pool(b -> b.maxSize(1).queueTimeout(BRIEF));
        Caller.occupy(pools, pool, 1);

        assertThatThrownBy(() -> pool.call(() -> "ran"))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("queue-timeout of 30 ms")
                .hasStackTraceContaining("aCallWaitsNoLongerThanTheQueueTimeout");
        assertThat(pool.snapshot().tasks().count(Outcome.EXPIRED)).isEqualTo(1);
        assertThat(pools.errors()).isEmpty();
    }

    @Test
    void withoutAQueueTimeoutItWaitsTheBlockTimeoutEvenInAPausedPool() {
        var pool = pools.pool(b -> b.paused(true).blockTimeout(BRIEF));

        assertThatThrownBy(() -> pool.call(() -> "ran")).hasMessageContaining("block-timeout of 30 ms");
        assertThat(pool.snapshot().tasks().count(Outcome.EXPIRED)).isEqualTo(1);
    }

    @Test
    void resumingOrRaisingTheLimitLetsWaitingCallsGo() {
        var pool = pools.pool(b -> b.maxSize(1).paused(true));
        Gate gate = pools.gate();
        Caller.queue(pool, () -> gate.pass(1));
        var second = Caller.queue(pool, () -> 2);

        pool.reconfigure(b -> b.paused(false));
        gate.awaitArrivals(1);
        pool.reconfigure(b -> b.maxSize(2));

        assertThat(second.result()).isEqualTo(2);
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() {
        var pool = pools.pool(b -> b.maxSize(1));
        pools.occupy(pool, 1);
        var waiting = Caller.queue(pool, () -> "ran");

        waiting.interrupt();

        assertThat(waiting.failure()).isInstanceOf(RejectedExecutionException.class);
        assertThat(waiting.endedInterrupted()).isTrue();
        assertThat(pool.snapshot().queue().size()).isZero();
    }

    /** A pool's first call has a task around it, and a later one that need not wait is bare. */
    private ManagedExecutor poolOfOne(boolean bare) {
        var pool = pools.pool(b -> b.maxSize(1));
        return bare ? pool.call(() -> pool) : pool;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelledCallDeliversItsValueAndLeavesNoInterrupt(boolean bare) {
        var pool = poolOfOne(bare);
        var caller = Caller.start(pool.named("export"), CallTest::lateValue);
        eventually(() -> !pool.runningTasks(1, false).isEmpty());
        Finding.RunningTask running = pool.runningTasks(1, false).get(0);

        assertThat(pool.cancel(running.id())).isTrue();

        assertThat(running.name()).isEqualTo("export");
        assertThat(caller.result()).isEqualTo("late");
        assertThat(caller.endedInterrupted()).isFalse();
        assertThat(atRest(pool).cancelled()).isEqualTo(1);
    }

    @Test
    void aCallThatTimesOutDeliversItsValueAndLeavesNoInterrupt() {
        var pool = pools.pool(b -> b.runTimeout(BRIEF));

        assertThat(pool.call(CallTest::lateValue)).isEqualTo("late");

        assertThat(Thread.interrupted()).isFalse();
        assertThat(atRest(pool).count(Outcome.TIMED_OUT)).isEqualTo(1);
    }

    @Test
    void aCallDoesNotClearTheInterruptOfTheTaskAroundIt() throws Exception {
        var inner = pools.pool("inner", b -> b.runTimeout(BRIEF));
        var outer = pools.pool("outer", b -> {});
        var stillInterrupted = new CompletableFuture<Boolean>();

        outer.runAsync(() -> {
            inner.call(() -> {
                lateValue();
                return outer.cancel(outer.runningTasks(1, false).get(0).id());
            });
            stillInterrupted.complete(Thread.currentThread().isInterrupted());
        });

        assertThat(stillInterrupted.get(20, TimeUnit.SECONDS)).isTrue();
    }

    /** Waits for an interrupt, and does not clear it. */
    private static String lateValue() {
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
        return "late";
    }

    @Test
    void aCallInsideACallOrATaskOfItsPoolIsPartOfThat() {
        var pool = pools.pool(b -> b.maxSize(1).queueCapacity(0));
        var other = pools.pool("other", b -> {});

        assertThat(pool.call(() -> other.call(() -> pool.group("a").call(() -> 1))))
                .isEqualTo(1);
        assertThat(pool.supplyAsync(() -> pool.call(() -> 2)).join()).isEqualTo(2);

        assertThat(atRest(pool).submitted()).isEqualTo(2);
    }

    @Test
    void soIsACallInsideATaskThatRunsOnItsSubmitter() {
        var pool = pools.pool(b -> b.maxSize(1).queueCapacity(0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        pools.occupy(pool, 1);

        assertThat(pool.supplyAsync(() -> pool.call(() -> "ran"))).isCompletedWithValue("ran");
    }

    @Test
    void serialViewsAndWorkStealingPoolsSayWhyTheyRefuse() {
        assertThatThrownBy(() -> pools.pool(b -> {}).serial("key").call(() -> 1))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("serial view");
        assertThatThrownBy(() -> pools.pool(b -> b.type(PoolType.WORK_STEALING)).call(() -> 1))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("work-stealing");
    }

    @Test
    void shutdownLetsAcceptedCallsFinish() throws Exception {
        var pool = pools.pool(b -> b.maxSize(1));
        Gate gate = Caller.occupy(pools, pool, 1);
        var waiting = Caller.queue(pool, () -> "ran");

        pool.shutdown();

        assertThatThrownBy(() -> pool.call(() -> "late")).hasMessageContaining("shut down");
        assertThat(pool.isTerminated()).isFalse();
        gate.open();
        assertThat(waiting.result()).isEqualTo("ran");
        assertThat(pool.awaitTermination(20, TimeUnit.SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shutdownNowRefusesWaitingCallsAndInterruptsRunningOnes(boolean bare) {
        var pool = poolOfOne(bare);
        var running = Caller.start(pool, CallTest::lateValue);
        eventually(() -> pool.snapshot().threads().active() == 1);
        var waiting = Caller.queue(pool, () -> "ran");

        assertThat(pool.shutdownNow()).isEmpty();

        assertThat(waiting.failure()).isInstanceOf(RejectedExecutionException.class);
        assertThat(running.result()).isEqualTo("late");
        assertThat(running.endedInterrupted()).isFalse();
    }

    @Test
    void listenersHearOfCalls() {
        List<String> heard = new CopyOnWriteArrayList<>();
        var pool = pools.pool(b -> b.listener(new TaskListener() {
            @Override
            public void beforeTask(TaskInfo task) {
                heard.add("before " + task.name());
            }

            @Override
            public void afterTask(TaskInfo task, Throwable thrown) {
                heard.add("after " + thrown);
            }
        }));

        pool.call(() -> heard.add("call"));

        assertThat(heard).containsExactly("before CallTest.listenersHearOfCalls", "call", "after null");
    }
}
