package dev.weir.contract;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("executors")
class FutureContractTest extends Contract<ExecutorService> {

    @Test
    void getWaitsForTheTaskAndServesEveryWaiter() throws Exception {
        Future<String> future = executor.submit(() -> gate.pass("value"));
        Caller<String> untimed = Caller.blockedIn(future::get);
        Caller<String> timed = Caller.blockedIn(() -> future.get(Long.MAX_VALUE, DAYS));
        assertThat(future.isDone()).isFalse();
        gate.open();
        assertThat(List.of(untimed.get(), timed.get(), future.get(0, SECONDS))).containsOnly("value");
        assertThat(future.isDone()).isTrue();
        assertThat(future.isCancelled()).isFalse();
    }

    @Test
    void getWrapsWhateverTheTaskThrew() {
        var failures = List.of(
                new IOException(),
                new IllegalStateException(),
                new InterruptedException(),
                new CancellationException(),
                new CompletionException(new IOException()),
                new ExecutionException(new IOException()));
        for (Exception failure : failures) {
            Future<?> future = executor.submit(throwing(failure));
            assertThatExceptionOfType(ExecutionException.class)
                    .isThrownBy(future::get)
                    .havingCause()
                    .isSameAs(failure);
            assertThat(future.isDone()).isTrue();
            assertThat(future.isCancelled()).isFalse();
        }
    }

    @Test
    void aTimedGetWaitsItsTimeAndLeavesTheTaskAlone() throws Exception {
        Future<String> future = executor.submit(() -> gate.pass("value"));
        for (long millis : new long[] {Long.MIN_VALUE, 0, 5}) {
            long start = System.nanoTime();
            assertThatExceptionOfType(TimeoutException.class).isThrownBy(() -> future.get(millis, MILLISECONDS));
            assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(millis));
        }
        gate.open();
        assertThat(future.get()).isEqualTo("value");
        assertThat(gate.wasInterrupted()).isFalse();
    }

    @Test
    void anInterruptEndsTheWaitButNotTheTask() throws Exception {
        Future<String> future = executor.submit(() -> gate.pass("value"));
        Caller<String> caller = Caller.blockedIn(future::get);
        caller.interrupt();
        assertThatThrownBy(caller::get).hasCauseInstanceOf(InterruptedException.class);

        Thread.currentThread().interrupt();
        assertThatExceptionOfType(InterruptedException.class).isThrownBy(() -> future.get(1, DAYS));
        assertThat(Thread.interrupted()).isFalse();

        gate.open();
        assertThat(future.get()).isEqualTo("value");
    }

    @Test
    void aTaskCancelledBeforeItStartsNeverRuns() throws Exception {
        occupyAllThreads();
        var runs = new AtomicInteger();
        Future<?> future = executor.submit(runs::incrementAndGet);
        assertCancels(future, true);
        drain();
        assertThat(runs).hasValue(0);
        assertThat(gate.wasInterrupted()).isFalse();
    }

    @Test
    void cancelInterruptsARunningTaskIfAsked() {
        Future<?> future = executor.submit(gate);
        gate.awaitArrivals(1);
        assertCancels(future, true);
        gate.awaitInterrupts(1);
    }

    @Test
    void otherwiseARunningTaskFinishesButItsResultIsDropped() throws Exception {
        Future<String> future = executor.submit(() -> gate.pass("value"));
        gate.awaitArrivals(1);
        assertCancels(future, false);
        future.cancel(true); // Has no effect on a future that is already cancelled.
        drain();
        assertThat(gate.wasInterrupted()).isFalse();
        assertThatExceptionOfType(CancellationException.class).isThrownBy(future::get);
    }

    @Test
    void cancelReleasesThoseWhoWait() {
        Future<?> future = executor.submit(gate);
        Caller<?> caller = Caller.blockedIn(future::get);
        future.cancel(false);
        assertThatThrownBy(caller::get).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void aFinishedTaskCannotBeCancelled() throws Exception {
        Future<String> future = executor.submit(() -> "value");
        future.get();
        assertThat(future.cancel(true)).isFalse();
        assertThat(future.isCancelled()).isFalse();
        assertThat(future.get()).isEqualTo("value");
    }

    @Test
    void theInterruptOfACancelledTaskDoesNotReachTheNext() throws Exception {
        executor.execute(gate);
        Gate own = pools.gate();
        Future<?> cancelled = executor.submit(() -> {
            own.run();
            Thread.currentThread().interrupt();
        });
        own.awaitArrivals(1);
        Future<Boolean> next = executor.submit(Thread::interrupted);
        cancelled.cancel(true);
        assertThat(next.get()).isFalse();
    }

    private static void assertCancels(Future<?> future, boolean interrupt) {
        assertThat(future.cancel(interrupt)).isTrue();
        assertThat(future.isCancelled()).isTrue();
        assertThat(future.isDone()).isTrue();
        assertThatExceptionOfType(CancellationException.class).isThrownBy(future::get);
        assertThatExceptionOfType(CancellationException.class).isThrownBy(() -> future.get(1, DAYS));
    }
}
