package dev.weir.contract;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("executors")
class InvocationContractTest extends Contract<ExecutorService> {

    private final Callable<String> quick = () -> "quick";
    private final Callable<String> slow = () -> gate.pass("slow");
    private final IOException failure = new IOException();

    /** Succeeds only once the slow task is running, so that there is one to cancel. */
    private final Callable<String> afterSlowStarts = () -> {
        gate.awaitArrivals(1);
        return "quick";
    };

    @Test
    void invokeAllWaitsForAllAndKeepsTheirOrder() throws Exception {
        var caller = Caller.blockedIn(() -> executor.invokeAll(List.of(slow, throwing(failure), quick)));
        gate.open();
        List<Future<String>> futures = caller.get();
        assertThat(futures).hasSize(3).allMatch(Future::isDone);
        assertThat(futures.get(0).get()).isEqualTo("slow");
        assertThatThrownBy(futures.get(1)::get).cause().isSameAs(failure);
        assertThat(futures.get(2).get()).isEqualTo("quick");
    }

    @Test
    void invokeAllOfNothingIsEmpty() throws Exception {
        assertThat(executor.invokeAll(List.<Callable<String>>of())).isEmpty();
        assertThat(executor.invokeAll(List.<Callable<String>>of(), 1, DAYS)).isEmpty();
    }

    @Test
    void aTimedInvokeAllReturnsAsSoonAsAllAreDone() throws Exception {
        for (Future<String> future : executor.invokeAll(List.of(quick, quick), Long.MAX_VALUE, DAYS)) {
            assertThat(future.get(0, SECONDS)).isEqualTo("quick");
        }
    }

    @Test
    void aTimedInvokeAllCancelsWhatIsUnfinished() throws Exception {
        for (long millis : new long[] {Long.MIN_VALUE, 0, 5}) {
            assertThat(executor.invokeAll(List.of(slow, slow, slow), millis, MILLISECONDS))
                    .hasSize(3)
                    .allMatch(Future::isCancelled)
                    .allMatch(Future::isDone);
        }
    }

    @Test
    void anInterruptedInvokeAllCancelsWhatIsUnfinished() throws Exception {
        assertInterruptCancelsTheTasks(() -> executor.invokeAll(List.of(slow, slow, slow)));
    }

    @Test
    void anInterruptedInvokeAnyCancelsWhatIsUnfinished() throws Exception {
        assertInterruptCancelsTheTasks(() -> executor.invokeAny(List.of(slow, slow, slow)));
    }

    @Test
    void invokeAnyGivesASuccessAndCancelsTheRest() throws Exception {
        assertThat(executor.invokeAny(List.of(slow, afterSlowStarts))).isEqualTo("quick");
        gate.awaitInterrupts(1);
        assertThat(executor.invokeAny(List.of(slow, afterSlowStarts), 1, DAYS)).isEqualTo("quick");
        gate.awaitInterrupts(1);
    }

    @Test
    void invokeAnyPassesOverFailures() throws Exception {
        assertThat(executor.invokeAny(List.of(throwing(failure), throwing(failure), quick)))
                .isEqualTo("quick");
    }

    @Test
    void invokeAnyTakesNullForASuccess() throws Exception {
        assertThat(executor.<String>invokeAny(List.of(throwing(failure), () -> null)))
                .isNull();
    }

    @Test
    void invokeAnyFailsIfAllDo() {
        for (Exception each : List.of(failure, new CancellationException())) {
            assertThatExceptionOfType(ExecutionException.class)
                    .isThrownBy(() -> executor.invokeAny(List.of(throwing(each), throwing(each))))
                    .havingCause()
                    .isSameAs(each);
        }
    }

    @Test
    void aTimedInvokeAnyTimesOutAndLeavesNothingBehind() throws Exception {
        assertThatExceptionOfType(TimeoutException.class)
                .isThrownBy(() -> executor.invokeAny(List.of(slow, throwing(failure), slow), 5, MILLISECONDS));
        executor.shutdown();
        assertTerminates();
    }

    @Test
    void invokeAnyOfNothingIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> executor.invokeAny(List.<Callable<String>>of()));
        assertThatIllegalArgumentException().isThrownBy(() -> executor.invokeAny(List.<Callable<String>>of(), 1, DAYS));
    }

    @Test
    void nullsAreRefused() {
        for (List<Callable<String>> tasks : Arrays.asList(null, Arrays.asList(slow, null))) {
            assertThatNullPointerException().isThrownBy(() -> executor.invokeAll(tasks));
            assertThatNullPointerException().isThrownBy(() -> executor.invokeAll(tasks, 1, DAYS));
            assertThatNullPointerException().isThrownBy(() -> executor.invokeAny(tasks));
            assertThatNullPointerException().isThrownBy(() -> executor.invokeAny(tasks, 1, DAYS));
        }
        assertThatNullPointerException().isThrownBy(() -> executor.invokeAll(List.of(quick), 1, null));
        assertThatNullPointerException().isThrownBy(() -> executor.invokeAny(List.of(quick), 1, null));
    }

    @Test
    void moreTasksThanFitAreRejected() {
        var tooMany = Collections.nCopies(THREADS + CAPACITY + 1, slow);
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> executor.invokeAll(tooMany));
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> executor.invokeAny(tooMany));
    }

    private void assertInterruptCancelsTheTasks(Callable<?> invocation) throws InterruptedException {
        Caller<?> caller = Caller.blockedIn(invocation);
        gate.awaitArrivals(THREADS);
        caller.interrupt();
        assertThatThrownBy(caller::get).hasCauseInstanceOf(InterruptedException.class);
        executor.shutdown();
        assertTerminates(); // With the gate still shut.
    }
}
