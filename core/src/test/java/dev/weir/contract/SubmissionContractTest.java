package dev.weir.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("executors")
class SubmissionContractTest extends Contract<ExecutorService> {

    @Test
    void executeRunsTheTaskOnAnotherThread() throws Exception {
        var thread = new CompletableFuture<Thread>();
        executor.execute(() -> thread.complete(Thread.currentThread()));
        assertThat(thread.get()).isNotSameAs(Thread.currentThread());
    }

    @Test
    void submitGivesTheCallablesValue() throws Exception {
        assertThat(executor.submit(() -> "value").get()).isEqualTo("value");
        assertThat(executor.submit(() -> null).get()).isNull();
    }

    @Test
    void submitGivesNullOrTheGivenResultOnceTheRunnableHasRun() throws Exception {
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        assertThat(executor.submit(task).get()).isNull();
        assertThat(executor.submit(task, "result").get()).isEqualTo("result");
        assertThat(executor.submit(task, null).get()).isNull();
        assertThat(runs).hasValue(3);
    }

    @Test
    void aTaskThatIsBothRunnableAndCallableIsUsedAsWhatItWasSubmittedAs() throws Exception {
        class Both implements Runnable, Callable<String> {
            int runs;

            @Override
            public void run() {
                runs++;
            }

            @Override
            public String call() {
                return "called";
            }
        }
        var both = new Both();
        assertThat(executor.submit((Runnable) both).get()).isNull();
        assertThat(executor.submit((Callable<String>) both).get()).isEqualTo("called");
        assertThat(both.runs).isOne();
    }

    @Test
    void aNullTaskIsRefused() {
        assertThatNullPointerException().isThrownBy(() -> executor.execute(null));
        assertThatNullPointerException().isThrownBy(() -> executor.submit((Runnable) null));
        assertThatNullPointerException().isThrownBy(() -> executor.submit(null, "result"));
        assertThatNullPointerException().isThrownBy(() -> executor.submit((Callable<?>) null));
    }

    @Test
    void aTaskThatCannotBeAcceptedIsRejectedAndNeverRuns() throws Exception {
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        occupyAllThreads();
        for (int i = 0; i < CAPACITY; i++) {
            executor.execute(task);
        }
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> executor.execute(task));
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> executor.submit(task));
        drain();
        assertThat(runs).hasValue(CAPACITY);
    }

    @Test
    void aTaskCanSubmitAnother() throws Exception {
        assertThat(executor.submit(() -> executor.submit(() -> "inner")).get().get())
                .isEqualTo("inner");
    }

    @Test
    void aFutureGivenToExecuteIsRun() throws Exception {
        var future = new FutureTask<>(() -> "value");
        executor.execute(future);
        assertThat(future.get()).isEqualTo("value");
    }

    @Test
    void theExecutorOutlivesFailingTasks() throws Exception {
        for (int i = 0; i < 2 * THREADS; i++) {
            assertThatThrownBy(executor.submit(throwing(new IOException()))::get)
                    .hasCauseInstanceOf(IOException.class);
        }
        occupyAllThreads();
    }

    @Test
    void writesPassFromTheSubmitterToTheTaskAndBackThroughGet() throws Exception {
        int[] plain = {0};
        for (int i = 0; i < 100; i++) {
            plain[0]++;
            executor.submit(() -> plain[0]++).get();
        }
        assertThat(plain[0]).isEqualTo(200);
    }

    @Test
    void aCompletionServiceHandsBackTasksAsTheyEnd() throws Exception {
        var service = new ExecutorCompletionService<String>(executor);
        service.submit(() -> gate.pass("slow"));
        service.submit(() -> "quick");
        assertThat(service.take().get()).isEqualTo("quick");
        gate.open();
        assertThat(service.take().get()).isEqualTo("slow");
    }

    @Test
    void theStagesOfACompletableFutureRunOnIt() throws Exception {
        var sum = CompletableFuture.supplyAsync(() -> 1, executor)
                .thenApplyAsync(one -> one + 1, executor)
                .thenCombineAsync(CompletableFuture.supplyAsync(() -> 3, executor), Integer::sum, executor);
        assertThat(sum.get()).isEqualTo(5);
    }
}
