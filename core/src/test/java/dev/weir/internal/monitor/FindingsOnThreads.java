package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding;
import dev.weir.Finding.Kind;
import dev.weir.FindingListener;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.time.Clock;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A sample of the classifier's workloads on real threads and real time, all at once. {@code .ci/findings} runs it. */
class FindingsOnThreads {

    private static final long START = 3 * SECOND;
    private static final long STOP = 16 * SECOND;
    private static final long END = 40 * SECOND;

    @RegisterExtension
    final Pools pools = new Pools();

    private final ScheduledExecutorService users = Executors.newScheduledThreadPool(1);
    private final Draw draw = new Draw(Long.getLong("seed", 0));
    private final List<Case> cases = new ArrayList<>();
    private final long began = Clock.now();

    /** @param expected null if the workload is healthy */
    private record Case(String name, Kind expected, List<News> news) {}

    private record News(Finding finding, boolean raised, long time) {}

    private long now() {
        return Clock.now() - began;
    }

    private ManagedExecutor pool(String name, Kind expected, Consumer<PoolBuilder> settings) {
        ManagedExecutor pool = pools.pool(name, settings);
        List<News> news = new CopyOnWriteArrayList<>();
        cases.add(new Case(name, expected, news));
        pool.addFindingListener(new FindingListener() {
            @Override
            public void raised(Finding finding) {
                news.add(new News(finding, true, now()));
            }

            @Override
            public void cleared(Finding finding) {
                news.add(new News(finding, false, now()));
            }
        });
        return pool.named(FaultyWorkload.FAULTY_TASK);
    }

    private static void sleep(long nanos) {
        for (long until = Clock.now() + nanos;
                Clock.now() < until && !Thread.currentThread().isInterrupted(); ) {
            LockSupport.parkNanos(until - Clock.now());
        }
    }

    private boolean isFaulty() {
        return now() >= START && now() < STOP;
    }

    private void hangWhileFaulty() {
        sleep(isFaulty() ? STOP - now() : 5 * MS);
    }

    private void every(long period, Runnable submission) {
        users.scheduleAtFixedRate(
                () -> {
                    try {
                        submission.run();
                    } catch (RejectedExecutionException e) {
                        // The pool counts it.
                    }
                },
                0,
                period,
                TimeUnit.NANOSECONDS);
    }

    private void beginHealthy() {
        ManagedExecutor batch = pool("batch", null, builder -> builder.maxSize(2));
        long step = draw.count(6, 12) * SECOND;
        IntStream.range(0, 4).forEach(partition -> batch.submit(() -> sleep(step)));

        ManagedExecutor consumers = pool("consumers", null, builder -> builder.maxSize(4));
        IntStream.range(0, 12).forEach(restart -> consumers.runAsync(() -> {}).join());
        IntStream.range(0, 4).forEach(loop -> consumers.runAsync(() -> sleep(2 * END)));

        ManagedExecutor sockets = pool("sockets", null, builder -> builder.maxSize(64));
        every(SECOND, () -> sockets.execute(() -> sleep(2 * END)));

        ManagedExecutor bursts = pool("bursts", null, builder -> builder.maxSize(4));
        int size = draw.count(50, 200);
        every(200 * MS, () -> bursts.execute(() -> sleep(100 * MS)));
        every(12 * SECOND, () -> IntStream.range(0, size).forEach(task -> bursts.execute(() -> sleep(100 * MS))));

        ManagedExecutor cold = pool("cold-start", null, builder -> builder.maxSize(4));
        long warmAt = draw.count(6, 20) * SECOND;
        every(100 * MS, () -> cold.execute(() -> sleep(warmAt - now())));
    }

    private void beginFaulty() {
        ManagedExecutor hang = pool("hang", Kind.STALLED, builder -> builder.maxSize(draw.count(2, 12)));
        every(50 * MS, () -> hang.execute(this::hangWhileFaulty));

        ManagedExecutor groups = pool("group", Kind.STUCK, builder -> builder.maxSize(draw.count(8, 24)));
        every(50 * MS, () -> groups.group("hung").execute(this::hangWhileFaulty));
        every(200 * MS, () -> groups.named("other").group("quiet").execute(() -> {}));

        ManagedExecutor capped =
                pool("cap", Kind.STUCK, builder -> builder.maxSize(8).taskMaxActive(FaultyWorkload.FAULTY_TASK, 2));
        every(50 * MS, () -> capped.execute(this::hangWhileFaulty));

        ManagedExecutor keyed = pool("key", Kind.STUCK, builder -> builder.maxSize(8));
        every(50 * MS, () -> keyed.serial("key").execute(this::hangWhileFaulty));

        ManagedExecutor large = pool("large", Kind.STUCK, builder -> builder.maxSize(500));
        every(100 * MS, () -> large.execute(this::hangWhileFaulty));

        ManagedExecutor expiry =
                pool("expiry", Kind.SATURATED, builder -> builder.maxSize(2).queueTimeout(Duration.ofSeconds(1)));
        every(50 * MS, () -> expiry.execute(() -> sleep(isFaulty() ? 300 * MS : MS)));

        ManagedExecutor failing = pool("failing", Kind.FAILING, builder -> builder.maxSize(2));
        every(100 * MS, () -> failing.execute(() -> Integer.parseInt(isFaulty() ? "x" : "1")));

        var jobs = (ManagedScheduledExecutor) pool(
                "jobs",
                Kind.BACKLOG,
                builder -> builder.type(PoolType.SCHEDULED).maxSize(1));
        jobs.named("poll").scheduleAtFixedRate(() -> {}, 0, 200, TimeUnit.MILLISECONDS);
        jobs.scheduleWithFixedDelay(
                () -> sleep(isFaulty() ? Math.min(4 * SECOND, STOP - now()) : 0), START, SECOND, TimeUnit.NANOSECONDS);
    }

    @Test
    @Timeout(120)
    void eachWorkloadIsClassifiedAsOnTheSimulator() {
        try {
            beginHealthy();
            beginFaulty();
            sleep(END - now());
        } finally {
            users.shutdownNow();
        }

        cases.forEach(each -> System.out.println(each.name + ": "
                + each.news.stream()
                        .map(news -> "%s %s at %.1f s"
                                .formatted(
                                        news.finding.kind(),
                                        news.raised ? "raised" : "cleared",
                                        (news.time - (news.raised ? START : STOP)) / 1e9))
                        .toList()));
        assertThat(cases).allSatisfy(each -> {
            if (each.expected == null) {
                assertThat(each.news).isEmpty();
                return;
            }
            List<News> news = each.news.stream()
                    .filter(one -> one.finding.kind() == each.expected)
                    .toList();
            assertThat(news).extracting(News::raised).containsExactly(true, false);
            assertThat(DrawnFindingsTest.names(news.get(0).finding, FaultyWorkload.FAULTY_TASK))
                    .isTrue();
            assertThat(news.get(0).time).isBetween(START, START + 10 * SECOND);
            assertThat(news.get(1).time).isBetween(STOP, STOP + 15 * SECOND);
        });
    }
}
