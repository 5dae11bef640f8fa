package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import dev.weir.testing.Effort;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Drawn workloads on real threads, in which deadlines of up to 3 ms pass all the time. */
class DeadlineWorkloadsTest {

    private static final int REQUESTS = 300;

    @RegisterExtension
    final Pools pools = new Pools();

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Long> lastEnd = ThreadLocal.withInitial(() -> 0L);

    private final AtomicInteger mailSent = new AtomicInteger();
    private final AtomicInteger startedLate = new AtomicInteger();
    private final AtomicInteger sawADeadline = new AtomicInteger();

    static IntStream seeds() {
        return IntStream.range(0, Effort.times(12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noTaskStartsAfterADeadlineThatItObeysAndAPoolThatDoesNotInheritLosesNothing(int seed) {
        var random = new Random(seed * 7919L);
        ManagedExecutor lookups = pools.pool(
                "lookups",
                builder -> draw(random, Kind.available())
                        .applyTo(builder)
                        .maxSize(1 + random.nextInt(6))
                        .queueCapacity(draw(random, List.of(0, 10, 1000)))
                        .rejectionPolicy(draw(random, List.of(RejectionPolicy.values())))
                        .deadline(random.nextBoolean() ? ofMillis(2) : null)
                        .inheritDeadline(true));
        ManagedExecutor mail = pools.pool(
                "mail",
                builder -> builder.maxSize(1)
                        .queueCapacity(random.nextInt(20))
                        .rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        List<Future<?>> futures = new ArrayList<>();

        for (int i = 0; i < REQUESTS; i++) {
            ManagedExecutor view = view(lookups, random);
            WayIn way = draw(random, List.of(WayIn.values()));
            long nanos = random.nextInt(600_000);
            Deadline.within(Duration.ofNanos(random.nextInt(3_000_000)), () -> {
                long now = Clock.now();
                try {
                    futures.add(way.offer(view, () -> lookUp(now, nanos)));
                } catch (RejectedExecutionException refused) {
                    // The mail goes out all the same.
                }
                return futures.add(way.offer(mail, this::sendMail));
            });
        }

        PoolSnapshot.Tasks tasks = atRest(lookups);
        atRest(mail);
        eventually(() -> futures.stream().allMatch(Future::isDone));
        assertThat(startedLate).hasValue(0);
        assertThat(tasks.ended()).isEqualTo(REQUESTS);
        assertThat(mailSent).hasValue(REQUESTS);
        assertThat(sawADeadline).hasValue(0);
    }

    /**
     * A thread may be preempted between the pool's check and the task's first line. So a task is late for certain only if its
     * deadline had passed when it was submitted, or when its thread ended the task before.
     */
    private void lookUp(long submitted, long nanos) {
        if (Scope.current().deadline() <= Math.max(submitted, lastEnd.get())) {
            startedLate.incrementAndGet();
        }
        LockSupport.parkNanos(nanos);
        lastEnd.set(Clock.now());
    }

    private void sendMail() {
        sawADeadline.addAndGet(Deadline.remaining().isPresent() ? 1 : 0);
        mailSent.incrementAndGet();
    }

    private static ManagedExecutor view(ManagedExecutor pool, Random random) {
        boolean groups = pool.settings().type() != PoolType.WORK_STEALING;
        return switch (random.nextInt(4)) {
            case 0 -> pool.serial(random.nextInt(3));
            case 1 -> groups ? pool.group(random.nextInt(3)) : pool;
            default -> pool;
        };
    }

    private static <T> T draw(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
