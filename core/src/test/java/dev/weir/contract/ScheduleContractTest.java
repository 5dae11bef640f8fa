package dev.weir.contract;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ThreadKind;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Times are checked from below only: a task may always be late. */
@ParameterizedClass(name = "{0}")
@MethodSource("schedulers")
class ScheduleContractTest extends Contract<ScheduledExecutorService> {

    private static final long STEP = MILLISECONDS.toNanos(10);

    private final BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
    private final Runnable noteStart = () -> starts.add(System.nanoTime());

    static Stream<Named<Function<Pools, ScheduledExecutorService>>> schedulers() {
        Function<Pools, ScheduledExecutorService> jdk = pools -> new ScheduledThreadPoolExecutor(THREADS);
        return Stream.concat(
                Stream.of(Named.of("ScheduledThreadPoolExecutor", jdk)),
                Arrays.stream(ThreadKind.values())
                        .filter(threads -> threads == ThreadKind.PLATFORM
                                || Kind.available().contains(Kind.VIRTUAL))
                        .map(threads -> Named.of(threads.name(), weir(threads))));
    }

    /** The interface has a failure end a periodic task. That is a setting here, and off by default. */
    private static Function<Pools, ScheduledExecutorService> weir(ThreadKind threads) {
        return pools -> pools.scheduled(
                builder -> builder.threads(threads).maxSize(THREADS).stopPeriodicOnFailure(true));
    }

    @Test
    void aTaskRunsNoSoonerThanItsDelay() throws Exception {
        long before = System.nanoTime();
        ScheduledFuture<?> runnable = executor.schedule(noteStart, STEP, NANOSECONDS);
        ScheduledFuture<Long> callable = executor.schedule(System::nanoTime, STEP, NANOSECONDS);
        assertThat(runnable.get()).isNull();
        assertThat(starts.remove() - before).isGreaterThanOrEqualTo(STEP);
        assertThat(callable.get() - before).isGreaterThanOrEqualTo(STEP);
        assertThat(callable.getDelay(NANOSECONDS)).isNotPositive();
    }

    @Test
    void aDelayOfZeroOrLessMeansNow() throws Exception {
        for (long delay : new long[] {0, -1, Long.MIN_VALUE}) {
            assertThat(executor.schedule(() -> "value", delay, DAYS).get()).isEqualTo("value");
            executor.scheduleAtFixedRate(noteStart, delay, 1, DAYS);
            executor.scheduleWithFixedDelay(noteStart, delay, 1, DAYS);
        }
        Pools.eventually(() -> starts.size() == 6);
    }

    @Test
    void aDistantTaskDelaysNoEarlierOne() throws Exception {
        ScheduledFuture<?> never = executor.schedule(noteStart, Long.MAX_VALUE, DAYS);
        ScheduledFuture<?> tomorrow = executor.schedule(noteStart, 1, DAYS);
        assertThat(executor.schedule(() -> "soon", 1, MILLISECONDS).get()).isEqualTo("soon");
        assertThat(starts).isEmpty();
        assertThat(tomorrow.getDelay(MINUTES)).isBetween(24 * 60 - 2L, 24 * 60L);
        assertThat(never.getDelay(DAYS)).isGreaterThan(36_500);
    }

    @Test
    void futuresCompareByTheirDelay() {
        Delayed late = executor.schedule(noteStart, 3, HOURS);
        Delayed early = executor.schedule(noteStart, 1, HOURS);
        Delayed periodic = executor.scheduleAtFixedRate(noteStart, 2, 5, HOURS);
        assertThat(Stream.of(late, early, periodic).sorted()).containsExactly(early, periodic, late);
    }

    @Test
    void aFailureReachesTheFuture() {
        var failure = new IOException();
        assertThatThrownBy(executor.schedule(throwing(failure), 1, MILLISECONDS)::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(failure);
    }

    @Test
    void aCancelledTaskNeitherRunsNorDelaysTermination() throws Exception {
        ScheduledFuture<?> future = executor.schedule(noteStart, 1, DAYS);
        assertThat(future.cancel(false)).isTrue();
        assertThatExceptionOfType(CancellationException.class).isThrownBy(future::get);
        drain();
        assertThat(starts).isEmpty();
    }

    @Test
    void runsAtAFixedRateAreDueAtMultiplesOfThePeriod() throws Exception {
        long before = System.nanoTime();
        executor.scheduleAtFixedRate(noteStart, 2 * STEP, STEP, NANOSECONDS);
        for (int run = 0; run < 4; run++) {
            assertThat(starts.take() - before).isGreaterThanOrEqualTo((2 + run) * STEP);
        }
    }

    @Test
    void aLateRunAtAFixedRateIsMadeUpForButNeverOverlapped() throws Exception {
        Gate second = pools.gate();
        var runs = new AtomicInteger();
        ScheduledFuture<?> future = executor.scheduleAtFixedRate(
                () -> (runs.incrementAndGet() == 1 ? gate : second).run(), 0, STEP, NANOSECONDS);
        gate.awaitArrivals(1);
        letPass(4 * STEP);
        assertThat(runs).hasValue(1);
        gate.open();
        second.awaitArrivals(1);
        assertThat(future.getDelay(NANOSECONDS)).isLessThan(-2 * STEP);
    }

    @Test
    void aFixedDelayCountsFromTheEndOfTheRunBefore() throws Exception {
        executor.scheduleWithFixedDelay(
                () -> {
                    noteStart.run();
                    gate.run();
                },
                0,
                STEP,
                NANOSECONDS);
        starts.take();
        letPass(2 * STEP);
        long beforeItsEnd = System.nanoTime();
        gate.open();
        assertThat(starts.take() - beforeItsEnd).isGreaterThanOrEqualTo(STEP);
    }

    @Test
    void aFailureEndsAPeriodicTask() throws Exception {
        var failure = new IllegalStateException();
        int[] runs = {0}; // Plain, since each run happens before the next.
        ScheduledFuture<?> future = executor.scheduleAtFixedRate(
                () -> {
                    if (++runs[0] >= 50) {
                        throw failure;
                    }
                },
                0,
                1,
                NANOSECONDS);
        assertThatExceptionOfType(ExecutionException.class)
                .isThrownBy(future::get)
                .havingCause()
                .isSameAs(failure);
        assertThat(future.isDone()).isTrue();
        assertThat(future.isCancelled()).isFalse();
        letPass(STEP);
        assertThat(runs[0]).isEqualTo(50);
    }

    @Test
    void cancelEndsAPeriodicTaskAndCanInterruptItsRun() throws Exception {
        ScheduledFuture<?> future = executor.scheduleWithFixedDelay(
                () -> {
                    noteStart.run();
                    gate.run();
                },
                0,
                1,
                NANOSECONDS);
        gate.awaitArrivals(1);
        assertThat(future.isDone()).isFalse();
        assertThat(future.cancel(true)).isTrue();
        gate.awaitInterrupts(1);
        assertThatExceptionOfType(CancellationException.class).isThrownBy(future::get);
        letPass(STEP);
        assertThat(starts).hasSize(1);
    }

    @Test
    void shutdownCancelsPeriodicTasksAndStillRunsDelayedOnes() throws Exception {
        ScheduledFuture<?> periodic = executor.scheduleAtFixedRate(noteStart, 1, 1, DAYS);
        ScheduledFuture<String> delayed = executor.schedule(() -> "value", STEP, NANOSECONDS);
        drain();
        assertThat(periodic.isCancelled()).isTrue();
        assertThat(delayed.get(0, SECONDS)).isEqualTo("value");
    }

    @Test
    void shutdownNowListsWhatWasNotYetDue() throws Exception {
        ScheduledFuture<?> delayed = executor.schedule(noteStart, 1, DAYS);
        executor.scheduleAtFixedRate(noteStart, 1, 1, DAYS);
        assertThat(List.<Object>copyOf(executor.shutdownNow())).hasSize(2).contains(delayed);
        assertTerminates();
        assertThat(starts).isEmpty();
    }

    @Test
    void afterShutdownNothingCanBeScheduled() {
        executor.shutdown();
        assertEachWayThrows(RejectedExecutionException.class, noteStart, DAYS);
    }

    @Test
    void nullsAreRefused() {
        assertEachWayThrows(NullPointerException.class, null, DAYS);
        assertEachWayThrows(NullPointerException.class, noteStart, null);
    }

    @Test
    void aPeriodMustBePositive() {
        for (long period : new long[] {0, -1}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> executor.scheduleAtFixedRate(noteStart, 0, period, DAYS));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> executor.scheduleWithFixedDelay(noteStart, 0, period, DAYS));
        }
    }

    private void assertEachWayThrows(Class<? extends Exception> type, Runnable task, TimeUnit unit) {
        Callable<?> callable = task == null ? null : Executors.callable(task);
        assertThatExceptionOfType(type).isThrownBy(() -> executor.schedule(task, 1, unit));
        assertThatExceptionOfType(type).isThrownBy(() -> executor.schedule(callable, 1, unit));
        assertThatExceptionOfType(type).isThrownBy(() -> executor.scheduleAtFixedRate(task, 1, 1, unit));
        assertThatExceptionOfType(type).isThrownBy(() -> executor.scheduleWithFixedDelay(task, 1, 1, unit));
    }

    /** Waits by the executor's own clock, so whatever was due before has had its turn. */
    private void letPass(long nanos) throws Exception {
        executor.schedule(() -> {}, nanos, NANOSECONDS).get();
    }
}
