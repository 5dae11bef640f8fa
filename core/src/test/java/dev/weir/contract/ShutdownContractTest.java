package dev.weir.contract;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("executors")
class ShutdownContractTest extends Contract<ExecutorService> {

    @Test
    void anIdleExecutorIsNeitherShutDownNorTerminated() throws Exception {
        executor.submit(() -> {}).get();
        assertThat(executor.isShutdown()).isFalse();
        assertThat(executor.isTerminated()).isFalse();
        assertThat(executor.awaitTermination(1, MILLISECONDS)).isFalse();
    }

    @Test
    void anUnusedExecutorTerminates() throws Exception {
        executor.shutdown();
        assertTerminates();
        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.isTerminated()).isTrue();
        assertThat(executor.awaitTermination(0, SECONDS)).isTrue();
    }

    @Test
    void shutdownReturnsAtOnceAndLetsAcceptedTasksFinish() throws Exception {
        occupyAllThreads();
        Future<String> queued = executor.submit(() -> "value");
        executor.shutdown();
        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.awaitTermination(1, MILLISECONDS)).isFalse();
        assertThat(executor.isTerminated()).isFalse();
        gate.open();
        assertTerminates();
        assertThat(queued.get(0, SECONDS)).isEqualTo("value");
        assertThat(gate.wasInterrupted()).isFalse();
    }

    @Test
    void afterShutdownEveryWayInIsRejected() {
        occupyAllThreads();
        executor.shutdown();
        List<Callable<String>> tasks = List.of(() -> "value");
        List<ThrowingCallable> ways = List.of(
                () -> executor.execute(gate),
                () -> executor.submit(gate),
                () -> executor.submit(gate, "result"),
                () -> executor.submit(tasks.get(0)),
                () -> executor.invokeAll(tasks),
                () -> executor.invokeAll(tasks, 1, DAYS),
                () -> executor.invokeAny(tasks),
                () -> executor.invokeAny(tasks, 1, DAYS));
        assertThat(ways).allSatisfy(way -> assertThatThrownBy(way).isInstanceOf(RejectedExecutionException.class));
    }

    @Test
    void shuttingDownAgainChangesNothing() throws Exception {
        executor.submit(() -> {}).get();
        drain();
        executor.shutdown();
        assertThat(executor.shutdownNow()).isEmpty();
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void aTaskCanShutItsOwnExecutorDown() throws Exception {
        executor.submit(executor::shutdown).get();
        assertTerminates();
    }

    @Test
    void shutdownNowInterruptsTheRunningAndListsTheWaiting() throws Exception {
        occupyAllThreads();
        var runs = new AtomicInteger();
        Runnable first = runs::incrementAndGet;
        Runnable second = runs::incrementAndGet;
        executor.execute(first);
        executor.execute(second);
        Future<?> third = executor.submit(first);

        assertThat(List.<Object>copyOf(executor.shutdownNow())).containsExactly(first, second, third);

        assertThat(executor.isShutdown()).isTrue();
        gate.awaitInterrupts(THREADS);
        assertTerminates();
        assertThat(runs).hasValue(0);
    }

    @Test
    void shutdownNowCutsShortAnOrderlyShutdown() throws Exception {
        occupyAllThreads();
        executor.execute(gate);
        executor.shutdown();
        assertThat(executor.shutdownNow()).containsExactly(gate);
        assertTerminates();
    }

    @Test
    void aTaskThatIgnoresItsInterruptDelaysTermination() throws Exception {
        Future<String> stubborn = executor.submit(() -> {
            gate.run();
            return gate.pass("value");
        });
        gate.awaitArrivals(1);
        executor.shutdownNow();
        gate.awaitArrivals(1);
        assertThat(executor.awaitTermination(1, MILLISECONDS)).isFalse();
        gate.open();
        assertTerminates();
        assertThat(stubborn.get(0, SECONDS)).isEqualTo("value");
    }

    @Test
    void awaitTerminationMayBeginBeforeShutdownAndReleasesEveryWaiter() throws Exception {
        occupyAllThreads();
        var first = Caller.blockedIn(() -> executor.awaitTermination(1, DAYS));
        var second = Caller.blockedIn(() -> executor.awaitTermination(Long.MAX_VALUE, DAYS));
        drain();
        assertThat(List.of(first.get(), second.get())).containsOnly(true);
    }

    @Test
    void awaitTerminationCanBeInterrupted() {
        var caller = Caller.blockedIn(() -> executor.awaitTermination(1, DAYS));
        caller.interrupt();
        assertThatThrownBy(caller::get).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    @EnabledForJreRange(minVersion = 19)
    void closeWaitsForAcceptedTasks() throws Exception {
        occupyAllThreads();
        Future<String> queued = executor.submit(() -> "value");
        var caller = Caller.blockedIn(() -> {
            ((AutoCloseable) executor).close();
            return executor.isTerminated();
        });
        gate.open();
        assertThat(caller.get()).isTrue();
        assertThat(queued.get(0, SECONDS)).isEqualTo("value");
    }
}
