package dev.weir.internal.fair;

import static dev.weir.internal.simulation.Downstream.HANG;
import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.Priority;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import dev.weir.internal.simulation.Work.Join;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Particular workloads, on simulated time. */
class SimulatedSharingTest {

    private static final long END = 10 * SECOND;

    private static void simulate(Consumer<PoolBuilder> settings, Consumer<Simulation> scenario) {
        Simulation.of(1, settings, simulation -> {
            scenario.accept(simulation);
            return simulation;
        });
    }

    private static Work work(Simulation simulation, Object group, double millis) {
        return Work.on(simulation.pool.group(group), simulation.downstream(millis));
    }

    private static Source quiet(Simulation simulation, long from) {
        return simulation.source(work(simulation, "quiet", 10)).open(50, from, END - SECOND);
    }

    private static void assertInTime(Source source) {
        assertThat(source.requests()).isNotEmpty().allMatch(request -> request.succeededWithin(300 * MS));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTenantWhoseDownstreamHangsLeavesThreadsToTheOthers(boolean onKeys) {
        simulate(builder -> builder.maxSize(32), simulation -> {
            ManagedExecutor tenant = simulation.pool.group("hangs");
            var keys = new AtomicInteger();
            simulation
                    .source(Work.on(
                            () -> onKeys ? tenant.serial(keys.incrementAndGet() % 32) : tenant,
                            simulation.downstream(HANG)))
                    .open(20, 0, END);
            Source quiet = quiet(simulation, 0);

            simulation.runUntil(END);

            assertInTime(quiet);
        });
    }

    @Test
    void aLimitOnEachGroupKeepsThreadsFreeHoweverTheyHang() {
        simulate(builder -> builder.maxSize(8).maxActivePerGroup(2), simulation -> {
            List<Source> hanging = IntStream.range(0, 3)
                    .mapToObj(i -> simulation.source(work(simulation, i, HANG)).burst(20, 0))
                    .toList();
            Source quiet = quiet(simulation, SECOND);

            simulation.runUntil(END);

            assertInTime(quiet);
            assertThat(hanging).allMatch(source -> source.threadsBetween(SECOND, END) == 2);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 1000})
    void aTenantThatComesAfterTenExportsIsServed(int queue) {
        simulate(builder -> builder.maxSize(10).queueCapacity(queue), simulation -> {
            simulation.source(work(simulation, "exports", 8000)).burst(10, 0);
            Source second = simulation.source(work(simulation, "second", 10)).closed(1, SECOND, 3 * SECOND);

            simulation.runUntil(END);

            assertInTime(second);
        });
    }

    @ParameterizedTest
    @EnumSource
    void parentsThatJoinTwoDeepFinishBesideAQuietGroup(Join join) {
        simulate(builder -> builder.maxSize(16), simulation -> {
            Work inner = Work.on(simulation.pool, simulation.downstream(1));
            Work child = inner.joining(1, Work.on(simulation.pool, simulation.downstream(100)), join);
            Source parents = simulation
                    .source(work(simulation, "batch", 1).joining(1, child, join))
                    .burst(7, SECOND);
            quiet(simulation, 0);

            simulation.runUntil(END);

            assertThat(parents.requests()).hasSize(7).allMatch(request -> request.succeededWithin(SECOND));
        });
    }

    @Test
    void parentsThatHaveUsedTheirShareOfAFullPoolStillGetTheirChildren() {
        simulate(builder -> builder.maxSize(8), simulation -> {
            Work child = Work.on(simulation.pool, simulation.downstream(10));
            Source parents = simulation
                    .source(work(simulation, "batch", 1).joining(3, child, Join.JDK_FUTURES))
                    .burst(4, 0);
            IntStream.range(0, 30)
                    .forEach(i -> simulation.source(work(simulation, i, 20)).closed(3, MS, END));

            simulation.runUntil(END);

            assertThat(parents.requests()).hasSize(4).allMatch(request -> request.succeededWithin(3 * SECOND));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 12, 64})
    void twoFloodsShareThreadTimeAndNotTaskCounts(int threads) {
        simulate(builder -> builder.maxSize(threads), simulation -> {
            Source quick = simulation.source(work(simulation, "quick", 10)).closed(100, 0, 4 * END);
            Source slow = simulation.source(work(simulation, "slow", 500)).closed(100, 0, 4 * END);

            simulation.runUntil(4 * END);

            assertThat(quick.threadsBetween(0, 4 * END))
                    .isCloseTo(slow.threadsBetween(0, 4 * END), withinPercentage(5));
        });
    }

    @Test
    void floodsOfEachPriorityShareByWeight() {
        simulate(builder -> builder.maxSize(12), simulation -> {
            List<Source> floods = List.of(Priority.HIGH, Priority.NORMAL, Priority.LOW).stream()
                    .map(priority -> simulation
                            .source(Work.on(simulation.pool.priority(priority), simulation.downstream(50)))
                            .closed(30, 0, 4 * END))
                    .toList();

            simulation.runUntil(4 * END);

            double low = floods.get(2).threadsBetween(0, 4 * END);
            assertThat(floods.get(0).threadsBetween(0, 4 * END)).isCloseTo(16 * low, withinPercentage(10));
            assertThat(floods.get(1).threadsBetween(0, 4 * END)).isCloseTo(4 * low, withinPercentage(10));
        });
    }

    @Test
    void aStreamOfNewGroupsDoesNotStarveAnOldOne() {
        simulate(builder -> builder.maxSize(12), simulation -> {
            Source old = simulation.source(work(simulation, "old", 20)).closed(20, 0, END);
            simulation
                    .source(Work.on(() -> simulation.pool.group(new Object()), simulation.downstream(20)))
                    .closed(100, 0, END);

            simulation.runUntil(END);

            assertThat(old.threadsBetween(SECOND, END)).isGreaterThan(0.5);
        });
    }

    @Test
    void aGroupThatHasHungIsNotPunishedForLong() {
        simulate(builder -> builder.maxSize(16), simulation -> {
            var downstream = simulation.downstream(10).takes(random -> 100_000);
            simulation.events.at(SECOND, () -> downstream.takes(50));
            Source hung = simulation
                    .source(Work.on(simulation.pool.group("hung"), downstream))
                    .closed(40, 0, 13 * END);
            Source other = simulation.source(work(simulation, "other", 50)).closed(40, SECOND, 13 * END);

            simulation.runUntil(13 * END);

            assertThat(hung.threadsBetween(12 * END, 13 * END))
                    .isCloseTo(other.threadsBetween(12 * END, 13 * END), withinPercentage(10));
        });
    }

    @Test
    void aCapAloneKeepsNoThreadFree() {
        simulate(builder -> builder.maxSize(16).taskMaxActive("export", 2), simulation -> {
            Source all = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(HANG)))
                    .burst(1016, 0);

            simulation.runUntil(END);

            assertThat(all.threadsBetween(SECOND, END)).isEqualTo(16);
            assertThat(all.count(Result.REFUSED)).isZero();
        });
    }

    @Test
    void aBurstThatCanStartWithinTheQueueTimeoutIsAccepted() {
        simulate(builder -> builder.maxSize(32).queueTimeout(Duration.ofSeconds(1)), simulation -> {
            Source burst = simulation
                    .source(work(simulation, "a", 50))
                    .closed(1, 0, 2 * SECOND)
                    .burst(100, SECOND);

            simulation.runUntil(END);

            assertInTime(burst);
        });
    }

    @Test
    void theExcessOfAnIdleGroupsBurstIsRefusedAtOnce() {
        simulate(builder -> builder.maxSize(10).queueTimeout(Duration.ofMillis(500)), simulation -> {
            simulation.source(work(simulation, "earlier", 100)).closed(2, 0, 2 * SECOND);
            Source burst = simulation.source(work(simulation, "idle", 100)).burst(300, 3 * SECOND);

            simulation.runUntil(END);

            assertThat(burst.count(Result.EXPIRED)).isLessThan(30);
            assertThat(burst.count(Result.SUCCEEDED)).isGreaterThan(35);
        });
    }

    @Test
    void underAQueueTimeoutOnlyTheGroupWhoseOwnBacklogIsTooLongIsRefused() {
        simulate(builder -> builder.maxSize(16).queueTimeout(Duration.ofMillis(500)), simulation -> {
            Source flood = simulation.source(work(simulation, "flood", 200)).open(400, 0, END);
            Source quiet = quiet(simulation, 0);

            simulation.runUntil(END + SECOND);

            assertInTime(quiet);
            assertThat(flood.sentBetween(2 * SECOND, END))
                    .filteredOn(request -> request.result == Result.EXPIRED)
                    .hasSizeLessThan((int) flood.count(Result.REFUSED) / 50);
        });
    }

    @Test
    void longTasksThatHoldTheShareOfTheirPriorityDoNotStarveItsOtherGroups() {
        simulate(builder -> builder.maxSize(32), simulation -> {
            simulation.source(work(simulation, "exports", 60_000)).burst(6, 0);
            simulation
                    .source(Work.on(simulation.pool.group("flood").priority(Priority.HIGH), simulation.downstream(200)))
                    .closed(100, 0, END);
            Source quiet = quiet(simulation, SECOND);

            simulation.runUntil(END);

            assertInTime(quiet);
        });
    }

    @Test
    void underAQueueTimeoutOneGroupsChildrenDoNotShutOthersOut() {
        simulate(builder -> builder.maxSize(16).queueCapacity(100).queueTimeout(Duration.ofMinutes(1)), simulation -> {
            Work child = Work.on(simulation.pool, simulation.downstream(HANG));
            simulation
                    .source(work(simulation, "parent", 1).joining(500, child, Join.JDK_FUTURES))
                    .burst(1, 0);
            Source quiet = simulation.source(work(simulation, "quiet", 10)).closed(1, SECOND, 3 * SECOND);

            simulation.runUntil(END);

            assertInTime(quiet);
        });
    }

    @Test
    void aGroupAloneGetsBothCoreThreadsOfAQueueFirstPool() {
        simulate(builder -> builder.coreSize(2).maxSize(10), simulation -> {
            Source only = simulation.source(work(simulation, "only", 800)).closed(10, 0, END);

            simulation.runUntil(END);

            assertThat(only.threadsBetween(SECOND, END)).isGreaterThan(1.99);
        });
    }
}
