package dev.weir;

import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class FindingsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final List<String> news = new CopyOnWriteArrayList<>();

    private ManagedExecutor watched(String name, Consumer<PoolBuilder> settings) {
        ManagedExecutor pool = pools.pool(name, settings);
        pool.addFindingListener(new FindingListener() {
            @Override
            public void raised(Finding finding) {
                news.add("+" + finding.kind());
            }

            @Override
            public void cleared(Finding finding) {
                news.add("-" + finding.kind());
            }
        });
        return pool;
    }

    private Finding await(ManagedExecutor pool, Finding.Kind kind) {
        eventually(() -> news.contains("+" + kind)
                && pool.snapshot().findings().stream().anyMatch(found -> found.kind() == kind));
        return pool.snapshot().findings().stream()
                .filter(found -> found.kind() == kind)
                .findFirst()
                .orElseThrow();
    }

    private void assertClearsAndWasToldOnce(ManagedExecutor pool, Finding.Kind kind) {
        eventually(() -> news.contains("-" + kind));
        assertThat(pool.snapshot().findings()).noneMatch(found -> found.kind() == kind);
        assertThat(news).containsOnlyOnce("+" + kind);
        assertThat(pools.warnings())
                .filteredOn(line -> line.contains(PoolSetting.spell(kind) + ". "))
                .hasSize(1);
    }

    @Test
    void starvationOnALatchIsReportedWithTheFramesAndTheChildren() {
        ManagedExecutor pool = watched("orders", builder -> builder.maxSize(2));
        Gate start = pools.gate();
        Gate latch = pools.gate();
        for (int i = 0; i < 2; i++) {
            pool.named("parent").execute(() -> {
                start.run();
                pool.named("child").execute(latch::open);
                latch.run();
            });
        }
        start.awaitArrivals(2);
        pool.named("bystander").execute(() -> {});
        start.open();

        Finding finding = await(pool, Finding.Kind.STARVATION);

        assertThat(finding.queued()).containsExactly(new Finding.NameCount("child", 2));
        assertThat(finding.running())
                .hasSize(2)
                .allSatisfy(task -> assertThat(task.stack())
                        .anyMatch(frame -> frame.getFileName().equals("FindingsTest.java")));
        assertThat(pool.snapshot().tasks().rescued()).isZero();
        pool.reconfigure(s -> s.coreSize(3).maxSize(3));
        assertClearsAndWasToldOnce(pool, Finding.Kind.STARVATION);
    }

    @Test
    void starvationAcrossTwoPoolsIsReportedInBoth() {
        ManagedExecutor first = watched("first", builder -> builder.maxSize(1));
        ManagedExecutor second = watched("second", builder -> builder.maxSize(1));
        Gate start = pools.gate();
        Gate latch = pools.gate();
        first.execute(() -> {
            start.run();
            second.named("from first").execute(latch::open);
            latch.run();
        });
        second.execute(() -> {
            start.run();
            first.named("from second").execute(latch::open);
            latch.run();
        });
        start.awaitArrivals(2);
        start.open();

        assertThat(await(first, Finding.Kind.STARVATION).queued())
                .containsExactly(new Finding.NameCount("from first", 1));
        assertThat(await(second, Finding.Kind.STARVATION).queued())
                .containsExactly(new Finding.NameCount("from second", 1));
    }

    @Test
    void aStallShowsEachRunningTaskAndCanMakeThePoolDown() {
        ManagedExecutor pool = watched("orders", builder -> builder.maxSize(2).downAfterStall(Duration.ofMillis(300)));
        Gate gate = pools.occupy(pool.named("hung"), 2);
        pool.named("waiting").execute(() -> {});

        Finding finding = await(pool, Finding.Kind.STALLED);

        assertThat(finding.running()).hasSize(2).allSatisfy(task -> {
            assertThat(task.name()).isEqualTo("hung");
            assertThat(task.age()).isGreaterThan(Duration.ofMillis(300));
            assertThat(task.stack()).anyMatch(frame -> frame.getClassName().endsWith("Gate"));
        });
        assertThat(pool.snapshot().isDown(Instant.now().plusMillis(5))).isTrue();
        gate.open();
        assertClearsAndWasToldOnce(pool, Finding.Kind.STALLED);
    }

    @Test
    void aStallIsFoundEvenIfEveryCallerGivesUp() {
        ManagedExecutor pool = watched("orders", builder -> builder.maxSize(1).downAfterStall(Duration.ofMillis(300)));
        pools.occupy(pool, 1);
        eventually(() -> pool.runAsync(() -> {}).cancel(false) && news.contains("+STALLED"));
    }

    @Test
    void aDeadlockDuringAnExaminationIsReportedAllTheSame() {
        ManagedExecutor pool = watched("orders", builder -> builder.maxSize(2).downAfterStall(Duration.ofMillis(300)));
        Gate inListener = pools.gate();
        pool.addFindingListener(new FindingListener() {
            @Override
            public void raised(Finding finding) {}

            @Override
            public void cleared(Finding finding) {
                inListener.run();
            }
        });
        Gate hung = pools.occupy(pool, 2);
        pool.execute(() -> {});
        await(pool, Finding.Kind.STALLED);
        hung.open();
        inListener.awaitArrivals(1);

        Gate start = pools.gate();
        Runnable parent = () -> start.pass(pool).runAsync(() -> {}).join();
        var parents = pool.all(pool.runAsync(parent), pool.runAsync(parent));
        start.awaitArrivals(2);
        start.open();
        parents.join();
        inListener.open();

        assertThat(await(pool, Finding.Kind.DEADLOCK).evidence()).contains("rescued");
    }

    @Test
    void saturationLeavesARecordAfterTheQueueHasDrained() {
        ManagedExecutor pool = watched(
                "orders", builder -> builder.maxSize(2).queueCapacity(3).rejectionPolicy(RejectionPolicy.DISCARD));
        Gate gate = pools.occupy(pool.named("report"), 2);
        IntStream.range(0, 10).forEach(i -> pool.named("mail").execute(() -> {}));
        gate.open();

        await(pool, Finding.Kind.SATURATED);
        eventually(() -> pool.diagnose().saturations().get(0).end() != null);

        assertThat(pool.diagnose().saturations()).singleElement().satisfies(spell -> {
            assertThat(spell.turnedAway()).isEqualTo(7);
            assertThat(spell.end()).isNotNull();
            assertThat(spell.running()).containsExactly(new Finding.NameCount("report", 2));
            assertThat(spell.queued()).containsExactly(new Finding.NameCount("mail", 3));
        });
    }

    @Test
    void aPoolHeldAtItsCoreSizeNamesTheSettingThatHelps() {
        ManagedExecutor pool = watched("orders", builder -> builder.coreSize(2).maxSize(16));
        Gate gate = pools.occupy(pool, 2);
        IntStream.range(0, 10).forEach(i -> pool.execute(gate));

        assertThat(await(pool, Finding.Kind.MAX_UNUSED).advice()).contains("growth: threads-first");

        pool.reconfigure(s -> s.growth(Growth.THREADS_FIRST));
        gate.awaitArrivals(10);
        assertClearsAndWasToldOnce(pool, Finding.Kind.MAX_UNUSED);
    }
}
