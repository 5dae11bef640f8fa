package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** Groups, priorities and caps on real pools. */
@SuppressWarnings("FutureReturnValueIgnored")
class SharingTest {

    private static final String KINDS = "sharingKinds";

    @RegisterExtension
    final Pools pools = new Pools();

    private final List<String> ran = new CopyOnWriteArrayList<>();

    static Stream<Kind> sharingKinds() {
        return Kind.available().stream().filter(kind -> kind != Kind.WORK_STEALING);
    }

    private Runnable note(String name) {
        return () -> ran.add(name);
    }

    private static int fill(ManagedExecutor view) {
        for (int accepted = 0; ; accepted++) {
            try {
                view.execute(() -> {});
            } catch (RejectedExecutionException e) {
                return accepted;
            }
        }
    }

    private static List<String> groups(ManagedExecutor pool) {
        return pool.diagnose().groups().stream()
                .map(group -> group.key() + " " + group.priority() + " " + group.backlog())
                .toList();
    }

    @ParameterizedTest
    @MethodSource(KINDS)
    void theFirstTaskOfAnIdleGroupGoesAheadOfABacklogWhichKeepsItsOrder(Kind kind) {
        ManagedExecutor pool = pools.pool(builder -> kind.applyTo(builder).maxSize(1));
        Gate gate = pools.occupy(pool.group("flood"), 1);
        List.of("1", "2", "3").forEach(name -> pool.group("flood").execute(note(name)));
        pool.group("quiet").execute(note("quiet"));

        gate.open();

        atRest(pool);
        assertThat(ran).containsExactly("quiet", "1", "2", "3");
    }

    @Test
    void switchingOnLiveSortsTheBacklogThatIsAlreadyThere() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Gate gate = pools.occupy(pool, 1);
        for (String task : List.of("flood 1", "flood 2", "flood 3", "quiet 1")) {
            MDC.put("tenant", task.split(" ", -1)[0]);
            CompletableFuture.runAsync(note(task), pool);
        }

        pool.reconfigure(settings -> settings.fairBy(" MDC: tenant"));
        gate.open();

        atRest(pool);
        assertThat(ran.indexOf("quiet 1")).isLessThan(2);
        assertThat(ran).containsSubsequence("flood 1", "flood 2", "flood 3");
        assertThat(pool.settings().fairBy()).isEqualTo("mdc:tenant");
    }

    @ParameterizedTest
    @MethodSource(KINDS)
    void aFloodIsRefusedWhileOthersStillFindRoom(Kind kind) {
        ManagedExecutor pool =
                pools.pool(builder -> kind.applyTo(builder).maxSize(2).queueCapacity(100));
        pools.occupy(pool.group("secret"), 2);

        assertThat(fill(pool.group("secret"))).isEqualTo(80);
        assertThat(fill(pool.group("other"))).isEqualTo(16);
        assertThatThrownBy(() -> pool.group("other").execute(() -> {}))
                .hasMessageContaining("its group is over its share")
                .hasMessageNotContaining("secret");
        assertThat(pool.diagnose().groups().get(0))
                .satisfies(group -> assertThat(List.of(group.key(), group.threads(), group.backlog(), group.rejected()))
                        .containsExactly("secret", 2, 80, 1L));
    }

    @Test
    void switchingOffBringsTheExactBoundBack() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(20).fairBy("task-name"));
        pools.occupy(pool, 1);

        pool.reconfigure(settings -> settings.fairBy("none"));

        assertThat(fill(pool)).isEqualTo(20);
    }

    @Test
    void switchingOffKeepsTheSharesOfViews() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(100).fairBy("task-name"));
        pools.occupy(pool.group("a"), 1);

        pool.reconfigure(settings -> settings.fairBy("none"));

        assertThat(fill(pool.group("a"))).isEqualTo(80);
    }

    @Test
    void underAQueueTimeoutFollowUpsLeaveRoomForOtherGroups() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(100).queueTimeout(Duration.ofHours(1)));
        Gate gate = pools.gate();
        pool.group("parent").execute(() -> {
            fill(pool);
            gate.run();
        });
        gate.awaitArrivals(1);

        assertThat(pool.snapshot().queue().size()).isEqualTo(84);
        assertThat(fill(pool.group("other"))).isPositive();
    }

    @Test
    void aKeyIsHashedOnlyWhereItIsNamed() {
        var hashes = new AtomicInteger();
        Object key = new Object() {
            @Override
            public int hashCode() {
                return hashes.incrementAndGet();
            }

            @Override
            public boolean equals(Object other) {
                return other == this;
            }
        };
        ManagedExecutor first = pools.pool("first", builder -> {});
        ManagedExecutor second = pools.pool(builder -> builder.maxSize(1));
        Gate gate = pools.occupy(second, 1);
        var child =
                first.group(key).supplyAsync(() -> second.runAsync(() -> {})).join();

        second.group("other").execute(() -> {});
        gate.open();

        child.join();
        assertThat(hashes).hasValue(1);
    }

    @Test
    void discardOldestSparesOthersForAGroupWhoseBacklogWaitsForAKey() {
        ManagedExecutor pool = pools.pool(
                builder -> builder.maxSize(1).queueCapacity(100).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        ManagedExecutor inOrder = pool.group("a").serial("key");
        pools.occupy(inOrder, 1);
        var other = pool.group("b").runAsync(() -> {});
        IntStream.range(0, 90).forEach(i -> inOrder.execute(() -> {}));

        assertThat(pool.group("a").runAsync(() -> {})).isCompletedExceptionally();
        assertThat(other).isNotDone();
    }

    @Test
    void discardOldestFindsTheLongestBacklogAfterALongerOneHasGone() {
        ManagedExecutor pool = pools.pool(
                builder -> builder.maxSize(1).queueCapacity(100).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        pools.occupy(pool.group("running"), 1);
        var gone = Stream.generate(() -> pool.group("gone").runAsync(() -> {}))
                .limit(45)
                .toList();
        IntStream.range(0, 40).forEach(i -> pool.group("long").execute(() -> {}));
        gone.forEach(future -> future.cancel(false));

        var singles = IntStream.range(0, 70)
                .mapToObj(i -> pool.group(i).runAsync(() -> {}))
                .toList();

        assertThat(pool.snapshot().tasks().count(Outcome.EVICTED)).isEqualTo(10);
        assertThat(singles).noneMatch(Future::isDone);
    }

    @Test
    void cancellationsThatRaceKeysAndCapsLeaveNoThreadCounted() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(3).fairBy("task-name").taskMaxActive("capped", 1));
        ManagedExecutor key = pool.named("capped").serial("key");

        for (int round = 0; round < Effort.times(20_000); round++) {
            Future<?> first = key.submit(() -> {});
            key.submit(() -> {}).cancel(false);
            first.cancel(false);
        }

        atRest(pool);
        assertThat(pool.diagnose().groups()).isEmpty();
    }

    @Test
    void aQueueFirstPoolGrowsBeforeItRefusesAGroup() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.coreSize(1).maxSize(4).queueCapacity(10));
        Gate gate = pools.gate();

        assertThatThrownBy(() -> Stream.generate(() -> gate).forEach(pool.group("a")::execute))
                .isInstanceOf(RejectedExecutionException.class);

        gate.awaitArrivals(4);
    }

    @Test
    void discardOldestEvictsFromTheFloodOnly() {
        ManagedExecutor pool = pools.pool(
                builder -> builder.maxSize(1).queueCapacity(10).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate gate = pools.occupy(pool.group("flood"), 1);
        pool.group("quiet").execute(note("quiet"));

        IntStream.range(0, 50).forEach(i -> pool.group("flood").execute(note("" + i)));
        gate.open();

        assertThat(atRest(pool).count(Outcome.EVICTED)).isEqualTo(42);
        assertThat(ran).startsWith("quiet", "42").endsWith("49");
    }

    @Test
    void callerRunsAndBlockApplyToAGroupOverItsShare() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueCapacity(10));
        ManagedExecutor flood = pool.group("flood");
        Gate gate = pools.occupy(flood, 1);
        fill(flood);

        pool.reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        assertThat(flood.submit(Thread::currentThread).get()).isSameAs(Thread.currentThread());

        pool.reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.BLOCK));
        var blocked = new Thread(() -> flood.execute(note("late")));
        blocked.start();
        eventually(() -> blocked.getState() == Thread.State.TIMED_WAITING);
        gate.open();
        eventually(() -> ran.contains("late"));
    }

    @ParameterizedTest
    @MethodSource(KINDS)
    void aCapHoldsOneNameBackAndCanBeChangedLive(Kind kind) {
        ManagedExecutor pool =
                pools.pool(builder -> kind.applyTo(builder).maxSize(6).taskMaxActive("export", 2));
        Gate exports = pools.gate();
        IntStream.range(0, 5).forEach(i -> pool.named("export").execute(exports));
        exports.awaitArrivals(2);

        pool.runAsync(() -> {}).join();
        eventually(() -> pool.snapshot().threads().active() == 2
                && pool.snapshot().queue().size() == 3);

        pool.reconfigure(settings -> settings.taskMaxActive("export", 4));
        exports.awaitArrivals(2);
        assertThat(pool.snapshot().queue().size()).isEqualTo(1);

        pool.reconfigure(settings -> settings.taskMaxActive("export", null));
        exports.awaitArrivals(1);
        assertThat(pool.settings().tasks()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(KINDS)
    void aCappedParentThatWaitsForAChildOfItsNameIsRescued(Kind kind) {
        ManagedExecutor pool =
                pools.pool(builder -> kind.applyTo(builder).maxSize(4).taskMaxActive("export", 1));
        ManagedExecutor export = pool.named("export");

        assertThat(export.supplyAsync(() -> export.supplyAsync(() -> 1).join()).join())
                .isEqualTo(1);
        assertThat(atRest(pool).rescued()).isEqualTo(1);
    }

    @Test
    void aTaskHeldBackByACapExpiresIsCancelledAndIsAbandonedLikeAnyOther() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(4)
                .fairBy("task-name")
                .taskMaxActive("export", 1)
                .queueTimeout(Duration.ofHours(1)));
        ManagedExecutor export = pool.named("export");
        pools.occupy(export, 1);
        export.runAsync(note("cancelled")).cancel(false);
        var expiring = export.runAsync(note("expired"));

        pool.reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(1)));
        assertThatThrownBy(expiring::join).hasMessageContaining("queue-timeout");
        pool.reconfigure(settings -> settings.queueTimeout(null));
        export.execute(note("abandoned"));

        assertThat(pool.shutdownNow()).hasSize(1);
        atRest(pool);
        assertThat(ran).isEmpty();
        assertThat(pool.diagnose().groups()).isEmpty();
    }

    @Test
    void aKeysOrderOutranksPriority() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        Gate gate = pools.occupy(pool.serial("key"), 1);
        pool.priority(Priority.LOW).serial("key").execute(note("low"));
        pool.serial("key").group("a").priority(Priority.HIGH).execute(note("high"));

        gate.open();

        atRest(pool);
        assertThat(ran).containsExactly("low", "high");
    }

    @Test
    void theGroupComesFromTheViewTheSettingsTheSubmitterOrTheSourceInThatOrder() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).fairBy("mdc:tenant").taskPriority("ruled", Priority.LOW));
        var source =
                pool.group("source").priority(Priority.HIGH).runAsync(() -> {}).thenRun(() -> {});
        source.join();
        Gate gate = pools.gate();
        pool.group("parent").priority(Priority.HIGH).execute(() -> {
            pool.execute(() -> {});
            pool.named("ruled").execute(() -> {});
            MDC.put("tenant", "mdc");
            pool.execute(() -> {});
            pool.group("view").priority(Priority.NORMAL).named("ruled").execute(() -> {});
            gate.run();
        });
        gate.awaitArrivals(1);

        source.thenRunAsync(() -> {});
        source.thenRunAsync(() -> {}, pool);
        pool.execute(() -> {});

        assertThat(groups(pool))
                .containsExactlyInAnyOrder(
                        "parent HIGH 1",
                        "parent LOW 1",
                        "mdc HIGH 1",
                        "view NORMAL 1",
                        "source HIGH 2",
                        "null NORMAL 1");
    }

    @Test
    void aPoolThatUsesNoneOfItKeepsItsExactBoundForTheChildOfAGroupedTask() {
        ManagedExecutor shared = pools.pool("shared", builder -> {});
        ManagedExecutor plain = pools.pool(builder -> builder.maxSize(1).queueCapacity(20));
        pools.occupy(plain, 1);

        assertThat(shared.group("a").supplyAsync(() -> fill(plain)).join()).isEqualTo(20);
    }

    @Test
    void anIdleGroupsKeyIsNotKept() {
        ManagedExecutor pool = pools.pool(builder -> {});
        var key = new WeakReference<>(new Object());
        pool.group(Objects.requireNonNullElse(key.get(), "collected early"))
                .runAsync(() -> {})
                .join();

        eventually(() -> {
            System.gc();
            return key.get() == null;
        });
    }

    @Test
    void whatCannotWorkIsRefusedWithTheReason() {
        ManagedExecutor stealing = pools.pool(builder -> builder.type(PoolType.WORK_STEALING));
        ManagedExecutor pool = pools.pool(builder -> {});

        assertThatThrownBy(() -> stealing.group("a"))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("work-stealing");
        assertThatThrownBy(() -> stealing.reconfigure(s -> s.fairBy("task-name")))
                .hasMessageContaining("work-stealing");
        assertThatThrownBy(() -> pool.reconfigure(s -> s.fairBy("tenant")))
                .hasMessageContaining("none, task-name, user or mdc:<key>");
        assertThatThrownBy(() -> pool.reconfigure(s -> s.taskMaxActive("export", 0)))
                .hasMessageContaining("export")
                .hasMessageContaining("1 or more");
    }

    @Test
    void tasksThatWaitOnThePoolsFutureForAnUnrelatedTaskOfTheirGroupGetIt() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8).deadlockRescue(false));
        ManagedExecutor tenant = pool.group("a");
        var loader = new CompletableFuture<CompletableFuture<String>>();
        var readers = Stream.generate(
                        () -> tenant.supplyAsync(() -> loader.join().join()))
                .limit(7)
                .toList();
        eventually(() -> pool.snapshot().threads().active() == 6);

        loader.complete(tenant.supplyAsync(() -> "loaded"));

        assertThat(readers).allMatch(reader -> reader.join().equals("loaded"));
        assertThat(pools.warnings()).isEmpty();
    }

    @Test
    void parentsThatJoinTwoDeepOnTheJdksFuturesFinish() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(16));
        Gate gate = pools.gate();
        Runnable child = () -> CompletableFuture.runAsync(() -> {}, pool)
                .thenRunAsync(() -> {}, pool)
                .join();
        var parents = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> CompletableFuture.runAsync(child, gate.pass(pool)).join(), pool.group("batch")))
                .limit(7)
                .toList();
        gate.awaitArrivals(7);

        gate.open();

        eventually(() -> parents.stream().allMatch(CompletableFuture::isDone));
    }

    @Test
    void shutdownNowListsTheTasksOfManyGroupsInOrder() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueCapacity(100_000));
        pools.occupy(pool, 1);
        List<Runnable> tasks =
                IntStream.range(0, 40_000).mapToObj(i -> note("" + i)).toList();
        tasks.forEach(task -> pool.group(task).execute(task));

        assertThat(pool.shutdownNow()).isEqualTo(tasks);
    }

    @Test
    void callbacksThatHangCountAgainstTheirGroup() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(8).maxActivePerGroup(2).paused(true));
        Gate callbacks = pools.gate();
        IntStream.range(0, 8).forEach(i -> pool.group("a").runAsync(() -> {}).thenRun(callbacks));

        pool.reconfigure(settings -> settings.paused(false));
        callbacks.awaitArrivals(2);

        pool.group("b").runAsync(() -> {}).join();
        eventually(() -> groups(pool).equals(List.of("a NORMAL 6")));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void parentsGetTheTasksThatATimerSubmitsForThem(int depth) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(16));
        ManagedExecutor batch = pool.group("batch");
        Executor delayed = CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, batch);
        Runnable join = () -> CompletableFuture.runAsync(() -> {}, delayed).join();
        Gate gate = pools.gate();
        var parents = Stream.generate(() -> batch.runAsync(() -> {
                    gate.run();
                    (depth == 1
                                    ? join
                                    : (Runnable) () -> CompletableFuture.runAsync(join, pool)
                                            .join())
                            .run();
                }))
                .limit(depth == 1 ? 13 : 7)
                .toList();
        gate.awaitArrivals(depth == 1 ? 12 : 7);

        gate.open();

        eventually(() -> parents.stream().allMatch(CompletableFuture::isDone));
    }

    @Test
    void aTaskThatSubmitsItsSuccessorAndBlocksLeavesTheLastEighth() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(16));
        pool.group("crawler").execute(new Runnable() {
            @Override
            public void run() {
                pool.execute(this);
                try {
                    Thread.currentThread().join(); // Like a read from a socket, this does not park.
                } catch (InterruptedException stopped) {
                    // The test is over.
                }
            }
        });

        eventually(() -> pool.diagnose().groups().get(0).threads() >= 12
                && pool.snapshot().queue().oldestAge().toMillis() > 300);

        assertThat(pool.diagnose().groups().get(0).threads()).isLessThanOrEqualTo(14);
    }
}
