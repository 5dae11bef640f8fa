package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** The context rules, with a decorator that clears in {@code finally} as most do. */
@SuppressWarnings("FutureReturnValueIgnored")
class DecoratorTest {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final ThreadLocal<String> LOGIN = new ThreadLocal<>();
    private static final ThreadLocal<Boolean> DECORATED = ThreadLocal.withInitial(() -> false);

    @RegisterExtension
    final Pools pools = new Pools();

    private final List<String> violations = new CopyOnWriteArrayList<>();

    private final ContextPropagator clearing = task -> {
        String tenant = TENANT.get();
        var ran = new AtomicBoolean();
        return () -> {
            if (DECORATED.get()) {
                violations.add("nested on " + Thread.currentThread().getName());
            }
            if (ran.getAndSet(true)) {
                violations.add("ran twice");
            }
            DECORATED.set(true);
            TENANT.set(tenant);
            try {
                task.run();
            } finally {
                TENANT.remove();
                DECORATED.remove();
            }
        };
    };

    @AfterEach
    void noDecoratorWasNestedOrRunTwice() {
        TENANT.remove();
        LOGIN.remove();
        assertThat(violations).isEmpty();
    }

    private ManagedExecutor pool(Consumer<PoolBuilder> settings) {
        return pools.pool(settings.andThen(builder -> builder.contextPropagator(clearing)));
    }

    private static <T> T as(String tenant, Supplier<T> work) {
        TENANT.set(tenant);
        try {
            return work.get();
        } finally {
            TENANT.remove();
        }
    }

    /** Waits without running any callback, as the JDK's own join might. */
    private static <T> T resultOf(CompletableFuture<T> future) {
        eventually(future::isDone);
        return future.join();
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void aJdkChainKeepsItsTenant(Kind kind) {
        ManagedExecutor pool = pool(builder -> kind.applyTo(builder).maxSize(2));
        Gate gate = pools.gate();

        var chain = as(
                "alice",
                () -> CompletableFuture.supplyAsync(() -> gate.pass(1), pool)
                        .thenApplyAsync(value -> value, pool)
                        .thenApply(value -> TENANT.get()));
        gate.open();

        assertThat(resultOf(chain)).isEqualTo("alice");
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void aFutureCompletesInsideItsDecoratorsWithItsPlaceFree(Kind kind) {
        ManagedExecutor pool = pool(builder -> kind.applyTo(builder).maxSize(1).queueCapacity(0));
        for (WayIn way : List.of(WayIn.SUPPLY_ASYNC, WayIn.STAGE, WayIn.JDK_SUPPLY_ASYNC, WayIn.JDK_RUN_ASYNC)) {
            Gate gate = pools.gate();
            var task = as("alice", () -> (CompletableFuture<?>) way.offer(pool, gate));
            var next = CompletableFuture.allOf(task).thenCompose(nothing -> pool.supplyAsync(TENANT::get));
            gate.open();

            assertThat(resultOf(next)).as("%s", way).isEqualTo("alice");
        }
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void eachStageOfASharedFutureSeesItsDeclarer(Kind kind) {
        ManagedExecutor pool = pool(builder -> kind.applyTo(builder).maxSize(2));
        Gate gate = pools.gate();
        var shared = as("alice", () -> pool.supplyAsync(() -> gate.pass("")));

        var bob = as("bob", () -> shared.thenApply(value -> TENANT.get()).thenApply(first -> first + TENANT.get()));
        var nobody = shared.handle((value, failure) -> TENANT.get());
        var carol = as("carol", () -> shared.thenApplyAsync(value -> TENANT.get()));
        var afterBob = CompletableFuture.allOf(bob).thenApply(nothing -> TENANT.get());
        gate.open();

        assertThat(resultOf(afterBob)).isEqualTo("bob");
        assertThat(Stream.of(bob, nobody, carol).map(CompletableFuture::join)).containsExactly("bobbob", null, "carol");
    }

    @Test
    void aLongChainOfInlineStagesStaysOnTheWorker() {
        ManagedExecutor pool = pool(builder -> builder.maxSize(1));
        Gate gate = pools.gate();
        var chain = pool.supplyAsync(() -> gate.pass(""));
        for (int i = 0; i < 20_000; i++) {
            chain = chain.thenApply(previous -> Thread.currentThread().getName());
        }
        gate.open();

        assertThat(chain.join()).isEqualTo("orders-1");
    }

    @Test
    void cancellingLeavesTheCancellersTenant() {
        ManagedExecutor pool = pool(builder -> builder.maxSize(1));
        pools.occupy(pool, 1);
        var future = pool.runAsync(() -> {});
        var callback = as("alice", () -> future.handle((value, failure) -> TENANT.get()));

        TENANT.set("bob");
        future.cancel(true);

        assertThat(TENANT.get()).isEqualTo("bob");
        assertThat(callback.join()).isEqualTo("alice");
    }

    @Test
    void aThreadThatOnlyWaitsRunsNobodysStage() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Thread waiter = Thread.currentThread();
        var onWaiter = new AtomicInteger();
        for (int i = 0; i < 300; i++) {
            var declared = new AtomicBoolean();
            var shared = pool.runAsync(() -> {
                while (!declared.get() || waiter.getState() != Thread.State.WAITING) {
                    Thread.yield();
                }
            });
            for (int stage = 0; stage < 20; stage++) {
                shared.thenRun(() -> onWaiter.addAndGet(Thread.currentThread().equals(waiter) ? 1 : 0));
            }
            declared.set(true);
            shared.join();
        }
        assertThat(onWaiter).hasValue(0);
    }

    @Test
    void aJdkCallbackMayWaitForAStageThatTheWorkerHasDeferred() {
        ManagedExecutor pool = pool(builder -> builder.maxSize(1));
        Gate gate = pools.gate();
        var source = pool.supplyAsync(() -> gate.pass(1));
        var hidden = new CompletableFuture<Integer>();
        var waiting = CompletableFuture.allOf(source).thenApply(nothing -> hidden.join());
        source.thenAccept(hidden::complete); // Declared last, so the JDK would run it first.
        gate.open();

        assertThat(resultOf(waiting)).isEqualTo(1);
    }

    @Test
    void aDecoratorSeesTheExceptionOfAnExecuteTaskWhichIsLoggedOnce() {
        var seen = new CompletableFuture<Throwable>();
        ManagedExecutor pool = pools.pool(builder -> builder.contextPropagator(task -> () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                seen.complete(e);
                throw e;
            }
        }));
        var failure = new IllegalStateException();

        pool.execute(() -> {
            throw failure;
        });

        assertThat(seen.join()).isSameAs(failure);
        assertThat(atRest(pool).failed()).isEqualTo(1);
        assertThat(pools.errors()).hasSize(1);
    }

    @Test
    void theNextTaskOfAKeyWaitsForTheDecoratorsOfTheLast() {
        Gate commit = pools.gate();
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2).contextPropagator(task -> () -> {
            task.run();
            commit.run();
        }));
        var first = pool.serial("key").runAsync(() -> {});
        var second = pool.serial("key").runAsync(() -> {});

        first.join();
        pool.runAsync(() -> {}).join(); // The other worker was free, and the queue is in order.
        assertThat(second).isNotDone();

        commit.open();
        second.join();
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICTED", "EXPIRED", "TIMED_OUT", "ABANDONED"})
    void aFallbackHasItsOwnTenantHoweverThePoolEndsTheFuture(Outcome outcome) {
        for (WayIn way : EnumSet.range(WayIn.SUPPLY_ASYNC, WayIn.JDK_COMPLETE_ASYNC)) {
            ManagedExecutor pool = pool(
                    builder -> builder.maxSize(1).queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
            Gate gate = outcome == Outcome.TIMED_OUT ? pools.gate() : pools.occupy(pool, 1);
            pool.reconfigure(s -> s.queueTimeout(outcome == Outcome.EXPIRED ? Duration.ofHours(1) : null)
                    .runTimeout(outcome == Outcome.TIMED_OUT ? Duration.ofHours(1) : null));
            var future = as("alice", () -> (CompletableFuture<?>) way.offer(pool, gate));
            var fallback = CompletableFuture.allOf(future).handle((value, failure) -> TENANT.get());

            TENANT.set("bob");
            switch (outcome) {
                case EVICTED -> pool.execute(() -> {});
                case EXPIRED -> pool.reconfigure(s -> s.queueTimeout(Duration.ofMillis(1)));
                case TIMED_OUT -> pool.reconfigure(s -> s.runTimeout(Duration.ofMillis(1)));
                default -> pool.shutdownNow();
            }

            assertThat(resultOf(fallback)).as("%s", way).isEqualTo("alice");
            assertThat(TENANT.get()).isEqualTo("bob");
            assertThat(pool.snapshot().tasks().count(outcome)).isEqualTo(1);
        }
    }

    @Test
    void anAsyncStageUnderCallerRunsKeepsOffTheThreadThatCompletesItsSource() {
        ManagedExecutor pool =
                pool(builder -> builder.maxSize(1).queueCapacity(0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        pools.occupy(pool, 1);
        CompletableFuture<String> source = pool.all().newIncompleteFuture();
        var stage = as("alice", () -> source.thenApplyAsync(value -> TENANT.get()));

        TENANT.set("bob");
        source.complete("");

        assertThat(stage.join()).isEqualTo("alice");
        assertThat(TENANT.get()).isEqualTo("bob");
    }

    @Test
    void aStageOnAnotherExecutorSeesItsDeclarerAndSoDoesThatExecutor() {
        ManagedExecutor pool = pool(builder -> builder.maxSize(1));
        var seenByExecutor = new CompletableFuture<String>();
        CompletableFuture<String> source = pool.all().newIncompleteFuture();
        var onThread = as(
                "alice",
                () -> source.thenApplyAsync(value -> TENANT.get(), task -> {
                    seenByExecutor.complete(TENANT.get());
                    new Thread(task).start();
                }));
        var direct = as("carol", () -> source.thenApplyAsync(value -> TENANT.get(), Runnable::run));

        TENANT.set("bob");
        source.complete("");

        assertThat(List.of(onThread.join(), seenByExecutor.join(), direct.join(), TENANT.get()))
                .containsExactly("alice", "alice", "carol", "bob");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStageGoesThroughAnAdaptersExecuteAndCanStillBeCancelled(boolean wraps) {
        ManagedExecutor pool = pool(builder -> builder.maxSize(1));
        var calls = new AtomicInteger();
        var adapter = new ForwardingExecutor(pool) {
            @Override
            public void execute(Runnable task) {
                calls.incrementAndGet();
                super.execute(wraps ? () -> task.run() : task);
            }
        };
        Gate gate = pools.occupy(pool, 1);
        CompletableFuture<String> source = pool.all().newIncompleteFuture();
        var kept = as("alice", () -> source.thenApplyAsync(value -> TENANT.get(), adapter));
        var cancelled = source.thenRunAsync(() -> {}, adapter);
        as("bob", () -> source.complete(""));

        cancelled.cancel(true);

        assertThat(calls).hasValue(2);
        assertThat(pool.snapshot().queue().size()).isEqualTo(wraps ? 2 : 1); // A wrapper always runs.
        gate.open();
        assertThat(kept.join()).isEqualTo("alice");
    }

    @Test
    void aPeriodicRunGetsTheDecoratorsAndNothingOfWeirsOwn() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.threadContext(new Login(true))
                .contextPropagator(task -> {
                    String tenant = TENANT.get();
                    return () -> as(tenant, () -> {
                        task.run();
                        return null;
                    });
                }));
        var periodic = new CompletableFuture<String>();
        var once = new CompletableFuture<String>();
        Supplier<String> seen = () -> TENANT.get() + " " + LOGIN.get() + " " + MDC.get("trace");
        TENANT.set("acme");
        LOGIN.set("alice");
        MDC.put("trace", "t-1");

        pool.scheduleAtFixedRate(() -> periodic.complete(seen.get()), 0, 1, HOURS);
        pool.schedule(() -> once.complete(seen.get()), 1, MILLISECONDS);

        assertThat(periodic.join()).isEqualTo("acme null null");
        assertThat(once.join()).isEqualTo("acme alice t-1");
    }

    @Test
    void withoutDecoratorsAStageRunsInPlaceWithThatThreadsLoginHidden() {
        ManagedExecutor pool = pools.pool(builder -> builder.threadContext(new Login(false)));
        CompletableFuture<String> source = pool.all().newIncompleteFuture();
        var stage = source.thenApply(value -> LOGIN.get());

        LOGIN.set("bob");
        source.complete("");

        assertThat(stage).isCompletedWithValue(null);
        assertThat(LOGIN.get()).isEqualTo("bob");
    }

    @Test
    void callerRunsSeesTheCallersLoginAndPutsItBack() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1)
                .queueCapacity(0)
                .rejectionPolicy(RejectionPolicy.CALLER_RUNS)
                .threadContext(new Login(false))
                .contextPropagator(task -> () -> {
                    task.run();
                    LOGIN.remove();
                }));
        pools.occupy(pool, 1);
        LOGIN.set("alice");

        assertThat(pool.submit(LOGIN::get).get()).isEqualTo("alice");
        assertThat(LOGIN.get()).isEqualTo("alice");
    }

    @Test
    void aStageOfAnUndecoratedPoolNeverSeesTheTenantOfWhoeverEndsItsSource() {
        ManagedExecutor decorated = pool(builder -> builder.maxSize(1));
        ManagedExecutor plain = pools.pool("plain", builder -> {});
        Gate gate = pools.gate();
        var bobs = as("bob", () -> (CompletableFuture<?>) WayIn.JDK_STAGE.offer(decorated, gate));
        var inline = plain.all(bobs).thenApply(nothing -> TENANT.get());
        CompletableFuture<String> shared = plain.all().newIncompleteFuture();
        var elsewhere = shared.thenApplyAsync(value -> TENANT.get(), task -> decorated.execute(task));

        gate.open();
        as("bob", () -> shared.complete(""));

        assertThat(resultOf(inline)).isNull();
        assertThat(resultOf(elsewhere)).isNull();
    }

    @Test
    void aStageThatReachesAnotherPoolThroughALambdaEntersOnlyThatPoolsDecorators() {
        ManagedExecutor first = pool(builder -> builder.maxSize(1));
        ManagedExecutor second = pool(builder -> builder.maxSize(1));

        var stage = as(
                "alice",
                () -> first.supplyAsync(() -> "").thenApplyAsync(value -> TENANT.get(), task -> second.execute(task)));

        assertThat(stage.join()).isEqualTo("alice");
    }

    @Test
    void aCallbackThatWasDueRunsEvenIfItsStageIsCancelledAMomentLater() {
        Gate onItsWay = pools.gate();
        ManagedExecutor pool = pools.pool(builder -> builder.contextPropagator(task -> () -> {
            onItsWay.run();
            task.run();
        }));
        CompletableFuture<String> source = pool.all().newIncompleteFuture();
        var cleanedUp = new CompletableFuture<Boolean>();
        var stage = source.whenComplete((value, failure) -> cleanedUp.complete(true));

        source.cancel(true);
        stage.cancel(true);
        onItsWay.open();

        assertThat(resultOf(cleanedUp)).isTrue();
    }

    @Test
    void anOrderlyShutdownWaitsForAStageOnACallbackThread() throws InterruptedException {
        ManagedExecutor pool = pool(builder -> {});
        Gate saving = pools.gate();
        CompletableFuture<String> source = pool.all().newIncompleteFuture();
        source.thenRun(saving);
        source.complete("");

        pool.shutdown();

        assertThat(pool.isTerminated()).isFalse();
        saving.open();
        assertThat(pool.awaitTermination(20, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aJdkCallbackMayWaitForTheNextTaskOfItsKey() {
        ManagedExecutor key = pool(builder -> builder.maxSize(2)).serial("key");
        Gate gate = pools.gate();

        var both = CompletableFuture.allOf(key.runAsync(gate))
                .thenApply(nothing -> key.supplyAsync(() -> 2).join());
        gate.open();

        assertThat(resultOf(both)).isEqualTo(2);
    }

    private record Login(boolean carried) implements ThreadContext {

        @Override
        public Runnable carry(Runnable task) {
            String login = LOGIN.get();
            return carried ? () -> runAs(login, task) : task;
        }

        @Override
        public void runHidden(Runnable task) {
            runAs(null, task);
        }

        @Override
        public void runAndRestore(Runnable task) {
            runAs(LOGIN.get(), task);
        }

        private static void runAs(String login, Runnable task) {
            String own = LOGIN.get();
            LOGIN.set(login);
            try {
                task.run();
            } finally {
                LOGIN.set(own);
            }
        }
    }
}
