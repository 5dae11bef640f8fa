package dev.weir.faults;

import static dev.weir.faults.Checks.await;
import static dev.weir.faults.Checks.awaitFinding;
import static dev.weir.faults.Checks.failureOf;
import static dev.weir.faults.Checks.letPass;
import static dev.weir.faults.Checks.resultOf;
import static dev.weir.faults.Checks.sideBySide;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.PoolType;
import dev.weir.testing.ChildJvm;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A wait ends when it should, and costs nothing while it lasts. */
class WaitFaultsTest {

    /** Far more than a thread's stack could hold, at a few frames for each. */
    private static final int DEPTH = 30_000;

    @RegisterExtension
    final Pools pools = new Pools();

    /** Fills the pool with parents, none of which goes on until all have started. */
    private <T> List<Future<T>> parents(ManagedExecutor pool, Callable<T> body) {
        Gate gate = pools.gate();
        int count = pool.settings().maxSize();
        List<Future<T>> parents = Stream.generate(
                        () -> pool.submit(() -> gate.pass(body).call()))
                .limit(count)
                .toList();
        gate.awaitArrivals(count);
        gate.open();
        return parents;
    }

    private static <T> List<T> resultsOf(List<Future<T>> parents) {
        return parents.stream().map(parent -> resultOf("a parent", parent)).toList();
    }

    enum Composition {
        ALL,
        ALL_OF_A_STAGE,
        APPLY,
        COMBINE,
        COMPOSE;

        CompletableFuture<?> deepOver(CompletableFuture<?> first, ManagedExecutor pool) {
            CompletableFuture<?> done = pool.all();
            CompletableFuture<?> last = pool.all(first);
            for (int i = 0; i < DEPTH; i++) {
                CompletableFuture<?> previous = last;
                last = switch (this) {
                    case ALL -> pool.all(previous, done);
                    case ALL_OF_A_STAGE -> pool.all(previous.thenApply(value -> value), done);
                    case APPLY -> previous.thenApply(value -> value);
                    case COMBINE -> previous.thenCombine(done, (value, other) -> value);
                    case COMPOSE -> done.thenCompose(nothing -> previous);
                };
            }
            return last;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeepCompositionCompletes(Composition composition) {
        ManagedExecutor pool = pools.pool(builder -> {});
        Gate gate = pools.gate();
        var last = composition.deepOver(pool.runAsync(gate), pool);

        gate.open();

        await("the last future ends", last::isDone);
        assertThat(last).isCompleted();
    }

    @Test
    void aFailureReachesTheEndOfADeepAll() {
        ManagedExecutor pool = pools.pool(builder -> {});
        var first = new CompletableFuture<Void>();
        var last = Composition.ALL.deepOver(first, pool);
        var failure = new IllegalStateException();

        first.completeExceptionally(failure);

        assertThat(failureOf("the last future", last)).isSameAs(failure);
    }

    @Test
    void cancellingADeepAllCancelsEveryPart() {
        ManagedExecutor pool = pools.pool(builder -> {});
        List<CompletableFuture<Void>> parts =
                Stream.generate(CompletableFuture<Void>::new).limit(DEPTH).toList();
        CompletableFuture<Void> all = pool.all();
        for (var part : parts) {
            all = pool.all(all, part);
        }

        assertThat(all.cancel(false)).isTrue();

        await("every part is cancelled", () -> parts.stream().allMatch(Future::isCancelled));
    }

    @Test
    void aDeadlockThroughADeepAllIsRescued() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));

        var parents = parents(pool, () -> {
            Composition.ALL.deepOver(pool.runAsync(() -> {}), pool).join();
            return 1;
        });

        assertThat(resultsOf(parents)).containsExactly(1, 1);
    }

    enum Chain {
        APPLY,
        COMBINE,
        ALL,
        RECURSION;

        CompletableFuture<Integer> of(int length, ManagedExecutor pool) {
            CompletableFuture<Integer> last = pool.supplyAsync(() -> 0);
            if (this == RECURSION) {
                return countUp(last, length);
            }
            for (int i = 0; i < length; i++) {
                CompletableFuture<Integer> previous = last;
                last = switch (this) {
                    case COMBINE -> previous.thenCombineAsync(previous, (value, same) -> value + 1);
                    case ALL -> pool.all(previous).thenApplyAsync(nothing -> previous.join() + 1);
                    default -> previous.thenApplyAsync(value -> value + 1);
                };
            }
            return last;
        }

        private static CompletableFuture<Integer> countUp(CompletableFuture<Integer> from, int to) {
            return from.thenComposeAsync(value -> value == to ? from : countUp(from.thenApply(same -> same + 1), to));
        }
    }

    /** A search of the whole chain for each stage would take many minutes. */
    @ParameterizedTest
    @EnumSource
    void aLongChainOfAsyncStagesIsRescuedInLinearTime(Chain chain) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        int length = 20_000;

        assertThat(resultsOf(parents(pool, () -> chain.of(length, pool).join())))
                .containsExactly(length, length);
    }

    @Test
    void aRescueLeavesAnEndlessChainThatATimeoutHasCutOff() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        var parents = parents(
                pool,
                () -> Chain.RECURSION
                        .of(Integer.MAX_VALUE, pool)
                        .completeOnTimeout(0, 20, MILLISECONDS)
                        .thenApplyAsync(value -> value + 1)
                        .join());

        assertThat(resultsOf(parents)).containsExactly(1, 1);
        pool.shutdownNow();
    }

    enum EarlyEnd {
        COMPLETE_ON_TIMEOUT,
        OR_TIMEOUT,
        COMPLETE,
        CANCEL;

        void applyTo(CompletableFuture<String> future) {
            switch (this) {
                case COMPLETE_ON_TIMEOUT -> future.completeOnTimeout("fallback", 1, MILLISECONDS);
                case OR_TIMEOUT -> future.orTimeout(1, MILLISECONDS);
                case COMPLETE -> future.complete("fallback");
                case CANCEL -> future.cancel(false);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDoneFutureNeverBlocksThoughItsRescuedTaskRunsOn(EarlyEnd end) {
        sideBySide(Kind.available(), kind -> {
            ManagedExecutor pool = pools.pool(builder -> kind.applyTo(builder).maxSize(2));
            Gate inChild = pools.gate();
            Gate afterJoin = pools.gate();
            Set<CompletableFuture<String>> children = ConcurrentHashMap.newKeySet();
            parents(pool, () -> {
                var child = pool.supplyAsync(() -> inChild.pass("late"));
                children.add(child);
                try {
                    return child.join();
                } finally {
                    afterJoin.run();
                }
            });
            inChild.awaitArrivals(1);

            children.forEach(end::applyTo);

            afterJoin.awaitArrivals(2);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aParallelStreamWhoseElementsJoinThePoolsFuturesFinishes(Submission way) {
        ManagedExecutor pool =
                pools.pool(builder -> builder.type(PoolType.WORK_STEALING).maxSize(4));

        var sum = pool.supplyAsync(() -> IntStream.range(0, 200)
                .parallel()
                .map(i -> way.supply(pool, () -> i).join())
                .sum());

        assertThat(resultOf("the stream", sum)).isEqualTo(199 * 200 / 2);
    }

    @Test
    void threadsThatWaitOnAFullPoolWithNoCycleAreNotWoken() {
        ManagedExecutor slow = pools.pool("slow", builder -> builder.maxSize(1));
        ManagedExecutor middle = pools.pool("middle", builder -> builder.maxSize(30));
        ManagedExecutor front = pools.pool("front", builder -> builder.maxSize(60));
        Gate outage = pools.occupy(slow, 1);
        Set<Long> waiters = ConcurrentHashMap.newKeySet();
        Supplier<Integer> callSlow = () -> {
            waiters.add(Thread.currentThread().getId());
            return slow.supplyAsync(() -> 1).join();
        };
        var requests = parents(front, () -> {
            long id = Thread.currentThread().getId();
            waiters.add(id);
            var reply = middle.supplyAsync(callSlow);
            return id % 2 == 0 ? reply.join() : reply.get(1, HOURS);
        });
        await(
                "all the threads wait",
                () -> waiters.size() == 90 && threadInfo(waiters).allMatch(WaitFaultsTest::isParked));
        long before = timesParked(waiters);

        letPass(Duration.ofMillis(500));

        // A few may have been parked on a lock, on their way to the wait. Polling would wake every one.
        assertThat(timesParked(waiters) - before).isLessThan(waiters.size() / 3);
        outage.open();
        assertThat(resultsOf(requests)).containsOnly(1);
        assertThat(middle.snapshot().tasks().rescued()).isZero();
    }

    private static long timesParked(Set<Long> threads) {
        return threadInfo(threads).mapToLong(ThreadInfo::getWaitedCount).sum();
    }

    private static boolean isParked(ThreadInfo thread) {
        return thread.getThreadState() == Thread.State.WAITING || thread.getThreadState() == Thread.State.TIMED_WAITING;
    }

    private static Stream<ThreadInfo> threadInfo(Set<Long> threads) {
        long[] ids = threads.stream().mapToLong(Long::longValue).toArray();
        return Arrays.stream(ManagementFactory.getThreadMXBean().getThreadInfo(ids));
    }

    /** Every one of the tasks needs a rescue. At 50 ms for each, they would outlast the wait for the result. */
    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void oneRescueFollowsAnotherWithoutAPause(Kind kind) {
        int tasks = 500;
        ManagedExecutor pool = pools.pool(builder -> kind.applyTo(builder).maxSize(2));
        Gate gate = pools.gate();
        var batch = pool.submit(() -> gate.pass(pool)
                .invokeAll(Collections.<Callable<Integer>>nCopies(tasks, () -> 1))
                .size());
        var waiter = pool.submit(() -> gate.pass(batch).get());
        gate.awaitArrivals(2);

        gate.open();

        assertThat(waiter).succeedsWithin(Duration.ofSeconds(5)).isEqualTo(tasks);
    }

    /** Before JDK 21, each stack trace of another thread stops the whole JVM. */
    @Test
    void starvationIsFoundFromTheStacksOfAFewWorkers() {
        int workers = 200;
        Set<Thread> dumped = ConcurrentHashMap.newKeySet();
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(workers).threadFactory(work -> new Thread(work) {
            @Override
            public StackTraceElement[] getStackTrace() {
                dumped.add(this);
                return super.getStackTrace();
            }
        }));
        Gate never = pools.gate();
        parents(pool, () -> {
            pool.execute(() -> {});
            return never.pass(1);
        });

        Finding finding = awaitFinding(pool, Finding.Kind.STARVATION);

        assertThat(finding.running().get(0).stack()).isNotEmpty();
        assertThat(dumped.size()).isBetween(1, workers / 4);
    }

    @Test
    void aKeyedTaskThatIsQueuedBehindYoungerOnesExpiresBeforeThem() {
        sideBySide(Kind.available(), kind -> {
            ManagedExecutor pool =
                    pools.pool(builder -> kind.applyTo(builder).maxSize(1).queueTimeout(Duration.ofSeconds(1)));
            ManagedExecutor key = pool.serial("key");
            Gate first = pools.occupy(key, 1);
            var old = key.runAsync(() -> {});
            letPass(Duration.ofMillis(700));
            pool.execute(pools.gate());
            var young = pool.runAsync(() -> {});

            first.open(); // The key's next task now joins the queue, at its end.

            assertThat(failureOf("the keyed task", old)).isInstanceOf(RejectedExecutionException.class);
            assertThat(pool.snapshot().tasks().count(Outcome.EXPIRED)).isOne();
            assertThat(young).isNotDone();
        });
    }

    @Test
    void onOneProcessorAPoolOfDefaultSizeRescuesAWaitForAChild() throws Exception {
        ChildJvm.run(OneProcessor.class, "-XX:ActiveProcessorCount=1");
    }

    static final class OneProcessor {

        public static void main(String[] arguments) {
            Checks.runAndExit(() -> {
                for (Kind kind : Kind.available()) {
                    ManagedExecutor unsized =
                            kind.applyTo(ManagedExecutor.builder("unsized")).build();
                    assertThat(resultOf(kind + " of default size", waitForChild(unsized)))
                            .isOne();

                    unsized.reconfigure(settings -> settings.queueCapacity(10));
                    assertThat(resultOf(kind + " after another change", waitForChild(unsized)))
                            .isOne();

                    ManagedExecutor ordered = kind.applyTo(ManagedExecutor.builder("ordered"))
                            .maxSize(1)
                            .build();
                    assertThat(failureOf(kind + " with max-size 1", waitForChild(ordered)))
                            .isInstanceOf(IllegalStateException.class);
                }
            });
        }

        private static CompletableFuture<Integer> waitForChild(ManagedExecutor pool) {
            return pool.supplyAsync(() -> pool.supplyAsync(() -> 1).join());
        }
    }

    @Test
    void withRescueOffADeadlockIsOnlyReportedUntilRescueIsSwitchedOn() {
        sideBySide(Kind.available(), kind -> {
            ManagedExecutor pool =
                    pools.pool(builder -> kind.applyTo(builder).maxSize(2).deadlockRescue(false));
            var parents = parents(pool, () -> pool.supplyAsync(() -> 1).join());

            awaitFinding(pool, Finding.Kind.DEADLOCK);

            assertThat(parents).noneMatch(Future::isDone);
            assertThat(pool.snapshot().tasks().rescued()).isZero();
            if (kind != Kind.WORK_STEALING) { // Its ForkJoinPool starts an idle spare.
                assertThat(pool.snapshot().threads().largest()).isEqualTo(2);
            }

            pool.reconfigure(settings -> settings.deadlockRescue(true));

            assertThat(resultsOf(parents)).containsExactly(1, 1);
            assertThat(pool.snapshot().tasks().rescued()).isPositive();
        });
    }

    @Test
    void withRescueOffAWaitThatCouldNotBeRescuedDoesNotFailEither() {
        ManagedExecutor single =
                pools.pool("single", builder -> builder.maxSize(1).deadlockRescue(false));
        ManagedExecutor key = pools.pool("keyed", builder -> builder.maxSize(2).deadlockRescue(false))
                .serial("key");
        sideBySide(List.of(single, key), pool -> {
            var child = new CompletableFuture<CompletableFuture<Integer>>();
            var parent = pool.submit(() -> {
                child.complete(pool.supplyAsync(() -> 1));
                return child.join().get(1, HOURS);
            });

            awaitFinding(pool, Finding.Kind.DEADLOCK);

            assertThat(parent).isNotDone();
            child.join().complete(2);
            assertThat(resultOf("the parent", parent)).isEqualTo(2);
        });
    }
}
