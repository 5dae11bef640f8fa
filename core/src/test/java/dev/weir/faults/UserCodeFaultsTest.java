package dev.weir.faults;

import static dev.weir.faults.Checks.await;
import static dev.weir.faults.Checks.awaitFinding;
import static dev.weir.faults.Checks.failureOf;
import static dev.weir.faults.Checks.finding;
import static dev.weir.faults.Checks.letPass;
import static dev.weir.faults.Checks.resultOf;
import static dev.weir.faults.Checks.sideBySide;
import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.Finding;
import dev.weir.Growth;
import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.RejectionPolicy;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever user code does, and wherever the pool runs it, growth, time limits, diagnosis and shutdown go on. */
class UserCodeFaultsTest {

    private static final int THREADS = 3;
    private static final int CALLBACK_THREADS = 1024;
    private static final Duration AT_ONCE = Duration.ofMillis(1);

    private enum Behaviour {
        BLOCKS,
        THROWS,
        CALLS_BACK
    }

    @RegisterExtension
    final Pools pools = new Pools();

    private final Semaphore release = new Semaphore(0);
    private final List<Future<?>> submitters = new CopyOnWriteArrayList<>();
    private final AtomicInteger blocked = new AtomicInteger();

    @AfterEach
    void releaseBlockedCode() {
        release.release(1_000_000);
        // The counts add up only once no thread is inside a submission.
        await("the submitters return", () -> submitters.stream().allMatch(Future::isDone));
    }

    /** Unlike a gate, this ignores interrupts. */
    private void block() {
        blocked.incrementAndGet();
        release.acquireUninterruptibly();
    }

    private void awaitBlocked(int count) {
        await(count + " callbacks have started", () -> blocked.get() == count);
    }

    /** Each case spends most of its time waiting for the monitor's tick, so many run at once. */
    @TestFactory
    List<DynamicTest> thePoolGoesOn() {
        ExecutorService runners = Executors.newFixedThreadPool(32);
        List<DynamicTest> tests = new ArrayList<>();
        for (UserCodeSite site : UserCodeSite.values()) {
            for (Behaviour behaviour : Behaviour.values()) {
                for (Kind kind : kindsFor(behaviour)) {
                    if (site.existsIn(kind)) {
                        String name = site + " " + behaviour + " in " + kind;
                        var run = runners.submit(() -> assertGoesOn(site, behaviour, kind));
                        tests.add(dynamicTest(name, () -> resultOf(name, run)));
                    }
                }
            }
        }
        runners.shutdown();
        return tests;
    }

    /** Blocking is what the kinds differ in. A higher effort tries the rest on every kind too. */
    private static List<Kind> kindsFor(Behaviour behaviour) {
        return behaviour == Behaviour.BLOCKS || Effort.times(1) > 1
                ? Kind.available()
                : List.of(Kind.THREADS_FIRST, Kind.SCHEDULED);
    }

    private void assertGoesOn(UserCodeSite site, Behaviour behaviour, Kind kind) {
        var self = new AtomicReference<ManagedExecutor>();
        var calledBack = new CompletableFuture<Void>();
        var code = new UserCode(() -> {
            switch (behaviour) {
                case BLOCKS -> block();
                case THROWS -> throw new NoClassDefFoundError("thrown on purpose");
                case CALLS_BACK -> calledBack.completeAsync(() -> callBack(self.get()), Runnable::run);
            }
        });
        ManagedExecutor pool = pools.pool(builder -> {
            site.install(kind.applyTo(builder).maxSize(THREADS), code);
            if (kind == Kind.THREADS_FIRST) {
                builder.coreSize(0);
            }
        });
        self.set(pool);

        var submitter = site.reach(pools, pool, code);
        submitters.add(submitter);

        if (behaviour == Behaviour.CALLS_BACK) {
            resultOf("the call back into the pool", calledBack);
        }
        if (behaviour != Behaviour.BLOCKS) {
            await("the submitter returns", submitter::isDone);
            atRest(pool);
        }
        int free = behaviour == Behaviour.BLOCKS && site.holdsAWorker() ? THREADS - 1 : THREADS;
        await(
                "an earlier stall clears",
                () -> finding(pool, Finding.Kind.STALLED).isEmpty());
        assertGrowsDiagnosesAndKeepsTime(pool, free);
        assertShutsDown(pool, free);
    }

    private static Void callBack(ManagedExecutor pool) {
        pool.snapshot();
        pool.diagnose();
        pool.reconfigure(settings -> settings.blockTimeout(Duration.ofSeconds(1)));
        for (ManagedExecutor view : List.of(pool, pool.serial("another key"))) {
            try {
                // The pool may still be full, or have its short time limit. Any end will do.
                view.runAsync(() -> {}).exceptionally(failure -> null).join();
            } catch (RejectedExecutionException full) {
                assertThat(full).hasMessageContaining(pool.name());
            }
        }
        return null;
    }

    private void assertGrowsDiagnosesAndKeepsTime(ManagedExecutor pool, int free) {
        Gate gate = pools.gate();
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (int i = 0; i < free; i++) {
            running.add(pool.runAsync(gate));
            gate.awaitArrivals(1); // One at a time, so that no backlog prompts the pool to grow.
        }

        var queued = pool.runAsync(() -> {});
        pool.reconfigure(settings -> settings.downAfterStall(AT_ONCE));
        await("the stall is found", () -> pool.snapshot().isDown(Instant.now()));

        pool.reconfigure(settings -> settings.queueTimeout(AT_ONCE));
        assertThat(failureOf("a task past queue-timeout", queued)).isInstanceOf(RejectedExecutionException.class);

        pool.reconfigure(settings -> settings.queueTimeout(null).runTimeout(AT_ONCE));
        running.forEach(
                task -> assertThat(failureOf("a task past run-timeout", task)).isInstanceOf(TimeoutException.class));
        gate.awaitInterrupts(free);
        pool.reconfigure(settings -> settings.runTimeout(null));
    }

    private void assertShutsDown(ManagedExecutor pool, int free) {
        Gate gate = pools.occupy(pool, free);
        var queued = pool.runAsync(() -> {});

        resultOf("shutdownNow", Races.beside(pool::shutdownNow));

        assertThat(failureOf("an abandoned task", queued)).isInstanceOf(RejectedExecutionException.class);
        gate.awaitInterrupts(free);
    }

    @ParameterizedTest
    @EnumSource
    void aPoolGrowsAtOncePastWorkersThatAreInCallbacks(Submission way) {
        ManagedExecutor pool = pools.pool(
                builder -> builder.growth(Growth.THREADS_FIRST).coreSize(0).maxSize(8));

        for (int task = 1; task <= 8; task++) {
            Gate gate = pools.gate();
            way.run(pool, gate).thenRun(this::block);
            assertThat(pool.snapshot().threads().size())
                    .as("threads as soon as the task is submitted")
                    .isEqualTo(task);
            gate.open();
            awaitBlocked(task);
        }

        assertThat(pool.snapshot().threads().active()).isEqualTo(8);
    }

    @Test
    void theTimeThatAWorkerSpendsInACallbackIsCounted() {
        Duration time = Duration.ofMillis(200);
        sideBySide(List.of(Submission.values()), way -> {
            ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
            Gate gate = pools.gate();
            var callback = way.run(pool, gate).thenRun(() -> letPass(time));
            gate.open();

            resultOf("the callback", callback);
            atRest(pool);

            assertThat(pool.snapshot().runTime().percentile(1)).isGreaterThan(time.dividedBy(2));
        });
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void aHundredBlockedFallbacksHoldUpNoTimeLimitFindingOrShutdown(Kind kind) {
        int tasks = 100;
        ManagedExecutor pool = pools.pool(builder -> kind.applyTo(builder).maxSize(THREADS));
        Gate slow = pools.gate();
        for (int i = 0; i < tasks; i++) {
            pool.runAsync(slow).whenComplete((result, failure) -> block());
        }

        pool.reconfigure(settings -> settings.runTimeout(AT_ONCE));

        slow.awaitInterrupts(tasks);
        awaitBlocked(tasks);
        assertThat(pool.snapshot().tasks().count(Outcome.TIMED_OUT)).isEqualTo(tasks);
        pool.reconfigure(settings -> settings.runTimeout(null));
        assertGrowsDiagnosesAndKeepsTime(pool, THREADS);
        assertShutsDown(pool, THREADS);
    }

    @Test
    void pastTheCapOnCallbackThreadsFuturesEndLateAndInOrderAndAFindingNamesTheTask() {
        ManagedExecutor pool = pools.pool(
                builder -> builder.maxSize(1).queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate running = pools.occupy(pool, 1);
        for (int i = 0; i < CALLBACK_THREADS; i++) {
            pool.named("retrying").runAsync(() -> {}).whenComplete((result, failure) -> block());
        }
        pool.execute(() -> {});
        awaitBlocked(CALLBACK_THREADS);

        List<Integer> ended = new CopyOnWriteArrayList<>();
        List<Integer> late = IntStream.range(0, 20).boxed().toList();
        late.forEach(i -> pool.named("late").runAsync(() -> {}).whenComplete((result, failure) -> ended.add(i)));
        pool.execute(() -> {});

        Finding finding = awaitFinding(pool, Finding.Kind.CALLBACKS_BLOCKED);
        assertThat(finding.evidence()).contains("retrying");
        assertThat(pool.snapshot().tasks().count(Outcome.EVICTED)).isEqualTo(CALLBACK_THREADS + 1 + late.size());

        pool.reconfigure(settings -> settings.runTimeout(AT_ONCE));
        running.awaitInterrupts(1);
        await("the time-out is counted", () -> pool.snapshot().tasks().count(Outcome.TIMED_OUT) > 0);
        pool.reconfigure(settings -> settings.runTimeout(null).queueCapacity(10));
        assertThat(resultOf("a task in the freed slot", pool.supplyAsync(() -> 1)))
                .isOne();
        assertThat(ended).isEmpty();

        release.release(); // One thread, so that the order shows.
        await("the late futures end", () -> ended.size() == late.size());
        assertThat(ended).isEqualTo(late);

        releaseBlockedCode();
        await("the finding clears", () -> finding(pool, finding.kind()).isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void theCallbacksOfAbandonedFuturesHoldUpNeitherShutdownNorEachOther(Behaviour behaviour) {
        sideBySide(Kind.available(), kind -> {
            ManagedExecutor pool = pools.pool(builder -> kind.applyTo(builder).maxSize(1));
            Gate running = pools.occupy(pool, 1);
            var called = new AtomicInteger();
            Runnable callback = () -> {
                if (behaviour == Behaviour.CALLS_BACK) {
                    callBack(pool);
                    pool.shutdownNow();
                }
                called.incrementAndGet();
                if (behaviour == Behaviour.BLOCKS) {
                    block();
                } else if (behaviour == Behaviour.THROWS) {
                    throw new NoClassDefFoundError("thrown on purpose");
                }
            };
            int each = 16; // In all, more than a small set of callback threads could take.
            for (Submission way : Submission.values()) {
                for (int i = 0; i < each; i++) {
                    way.run(pool, () -> {}).whenComplete((result, failure) -> callback.run());
                }
            }

            resultOf("shutdownNow", Races.beside(pool::shutdownNow));

            running.awaitInterrupts(1);
            await("every callback is called", () -> called.get() == each * Submission.values().length);
        });
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void aListenerThatBlocksOnAnAbandonedTaskHoldsUpNeitherShutdownNorOtherFutures(Kind kind) {
        ManagedExecutor pool =
                pools.pool(builder -> kind.applyTo(builder).maxSize(1).listener(new TaskListener() {
                    @Override
                    public void dropped(TaskInfo task, Outcome outcome) {
                        if (task.name().equals("first")) {
                            block();
                        }
                    }
                }));
        Gate running = pools.occupy(pool, 1);
        pool.named("first").execute(() -> {});
        var second = pool.runAsync(() -> {});

        resultOf("shutdownNow", Races.beside(pool::shutdownNow));

        awaitBlocked(1);
        running.awaitInterrupts(1);
        assertThat(failureOf("the second task", second)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aFindingListenerThatBlocksHoldsUpNeitherRecoveryNorOtherListenersNorTermination() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).downAfterStall(AT_ONCE));
        var heard = new CompletableFuture<Finding>();
        pool.addFindingListener(finding -> block());
        pool.addFindingListener(heard::complete);
        Gate stall = pools.occupy(pool, 1);
        pool.execute(() -> {});
        awaitBlocked(1);
        await("the pool is down", () -> pool.snapshot().isDown(Instant.now()));

        stall.open();

        await("the pool is up again", () -> !pool.snapshot().isDown(Instant.now()));
        assertThat(resultOf("the other listener", heard).kind()).isEqualTo(Finding.Kind.STALLED);
        pool.shutdown();
        await("the pool terminates", pool::isTerminated);
    }
}
