package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code max-active} and {@code max-active-per-group} are exact. */
class CapTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final AtomicInteger active = new AtomicInteger();
    private final AtomicInteger mostActive = new AtomicInteger();

    private void counted() {
        mostActive.accumulateAndGet(active.incrementAndGet(), Math::max);
        Thread.yield();
        active.decrementAndGet();
    }

    private static void awaitLoad(ManagedExecutor pool, int running, int queued) {
        eventually(() -> pool.snapshot().threads().active() == running
                && pool.snapshot().queue().size() == queued);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewCapCountsTheTasksThatAreAlreadyRunning(boolean bare) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(10));
        ManagedExecutor export = bare ? pool : pool.named("export");
        Gate first = pools.occupy(export, 4);
        String name = pool.runningTasks(1, false).get(0).name();

        pool.reconfigure(settings -> settings.taskMaxActive(name, 4));
        Gate later = pools.gate();
        IntStream.range(0, 4).forEach(i -> export.execute(later));
        pool.named("other").runAsync(() -> {}).join();

        awaitLoad(pool, 4, 4);
        first.open();
        later.awaitArrivals(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void parentsOfAnotherNameThatFillThePoolGetTheirChildrenOneAtATime(boolean adaptive) throws Exception {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(4).adaptive(adaptive).taskMaxActive("child", 1));
        Gate parents = pools.gate();
        List<Future<?>> results = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            results.add(pool.named("parent").submit(() -> {
                parents.run();
                for (int round = 0; round < 200; round++) {
                    try {
                        pool.named("child")
                                .submit(this::counted)
                                .get(round % 2 == 0 ? 1 : 100_000, TimeUnit.MICROSECONDS);
                    } catch (TimeoutException expected) {
                        // The parent comes back while its child is being rescued.
                    }
                }
                return null;
            }));
        }
        parents.awaitArrivals(4);
        parents.open();

        for (Future<?> result : results) {
            result.get();
        }
        atRest(pool);
        assertThat(mostActive).hasValue(1);
    }

    @Test
    void onlyTheTaskThatAHolderWaitsForPassesTheCap() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2).taskMaxActive("export", 1));
        ManagedExecutor export = pool.named("export");
        Gate holder = pools.gate();
        Gate child = pools.gate();
        var holding = export.runAsync(() -> {
            holder.run();
            export.runAsync(child).join();
        });
        holder.awaitArrivals(1);
        var unrelated = export.supplyAsync(holding::isDone);
        var bystander = pool.named("other").supplyAsync(unrelated::join);
        awaitLoad(pool, 2, 1);

        holder.open();
        child.awaitArrivals(1);
        assertThat(unrelated).isNotDone();
        child.open();

        bystander.join();
        assertThat(atRest(pool).rescued()).isEqualTo(1);
    }

    @Test
    void callerRunsWaitsForASlotAndDoesNotPassTheCap() throws InterruptedException {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1)
                .queueCapacity(0)
                .taskMaxActive("export", 1)
                .rejectionPolicy(RejectionPolicy.CALLER_RUNS)
                .blockTimeout(Duration.ofMillis(1)));
        ManagedExecutor export = pool.named("export");
        pools.occupy(pool.named("other"), 1);
        Gate onCaller = pools.gate();
        var caller = new Thread(() -> export.execute(onCaller));
        caller.start();
        onCaller.awaitArrivals(1);

        assertThatThrownBy(() -> export.execute(() -> {})).hasMessageContaining("block-timeout");

        onCaller.open();
        caller.join();
        pool.reconfigure(settings -> settings.blockTimeout(Duration.ofSeconds(20)));
        var nested = export.supplyAsync(
                () -> export.supplyAsync(Thread::currentThread).join());
        assertThat(nested.join()).isSameAs(Thread.currentThread());
    }

    @Test
    void aGroupsLimitCoversAllItsPrioritiesAndNoTaskWithoutAGroup() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(16).maxActivePerGroup(2));
        Gate group = pools.occupy(pool.group("a").priority(Priority.LOW), 2);
        Gate high = pools.gate();
        IntStream.range(0, 3)
                .forEach(i -> pool.group("a").priority(Priority.HIGH).execute(high));
        pools.occupy(pool, 4);
        awaitLoad(pool, 6, 3);

        group.open();
        high.awaitArrivals(2);
        awaitLoad(pool, 6, 1);
        pool.reconfigure(settings -> settings.maxActivePerGroup(null));
        high.awaitArrivals(1);
    }

    @Test
    void aGroupAtItsLimitThatWaitsForItsOwnChildIsRescued() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8).maxActivePerGroup(1));

        assertThat(pool.group("a")
                        .supplyAsync(() -> pool.supplyAsync(() -> 1).join())
                        .join())
                .isEqualTo(1);
    }

    @Test
    void aGroupsLimitMustBePositive() {
        assertThatThrownBy(() -> pools.pool(builder -> builder.maxActivePerGroup(0)))
                .hasMessageContaining("max-active-per-group")
                .hasMessageContaining("from 1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noWayInPassesALimit(boolean perGroup) throws Exception {
        ManagedExecutor pool =
                pools.pool(builder -> (perGroup ? builder.maxActivePerGroup(2) : builder.taskMaxActive("a", 2))
                        .maxSize(6)
                        .queueCapacity(8)
                        .rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        ManagedExecutor view = pool.named("a").group("a");
        List<Thread> submitters = IntStream.range(0, 4)
                .mapToObj(seed -> new Thread(() -> submitAtRandom(view, new Random(seed))))
                .toList();

        submitters.forEach(Thread::start);
        for (Thread submitter : submitters) {
            submitter.join();
        }

        assertThat(atRest(pool).count(Outcome.SUCCEEDED)).isGreaterThan(1000);
        assertThat(mostActive.get()).isBetween(1, 2);
        assertThat(pool.diagnose().groups()).isEmpty();
    }

    private void submitAtRandom(ManagedExecutor view, Random random) {
        for (int i = 0; i < Effort.times(1000); i++) {
            try {
                switch (random.nextInt(5)) {
                    case 0 -> view.execute(this::counted);
                    case 1 -> view.submit(this::counted).cancel(false);
                    case 2 -> view.serial(random.nextInt(3)).execute(this::counted);
                    case 3 -> view.priority(Priority.HIGH).runAsync(this::counted);
                    default -> CompletableFuture.runAsync(this::counted, view);
                }
            } catch (RejectedExecutionException expected) {
                // A key's task cannot run on its caller.
            }
        }
    }
}
