package dev.weir.internal.overload;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Deadline;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.WorkerState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdmissionControllerTest {

    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final PoolBuilder builder =
            ManagedExecutor.builder("door").maxSize(1).queueTimeout(TIMEOUT);
    private ManagedExecutor pool;

    @AfterEach
    void stop() {
        gate.complete(null);
        pool.shutdownNow();
    }

    @Test
    void refusesNewWorkThatCouldNotStartInTime() {
        pool = withMinuteLongTasks(builder);

        assertThatThrownBy(() -> block(20))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("could not start within the queue-timeout");
        assertThat(pool.snapshot().queue().size()).isBetween(7, 10);
    }

    @Test
    void stillAdmitsTheLaterStagesOfAcceptedWork() {
        pool = withMinuteLongTasks(builder);
        var accepted = pool.supplyAsync(() -> 1);
        accepted.join();
        assertThatThrownBy(() -> block(20)).isInstanceOf(RejectedExecutionException.class);

        var later = accepted.thenApplyAsync(one -> one + 1);
        gate.complete(null);

        assertThat(later.join()).isEqualTo(2);
    }

    @Test
    void newWorkKeepsTheExactBoundAndLaterStagesGetFourMorePlacesForEachThread() {
        pool = builder.queueCapacity(1).build();
        var accepted = pool.runAsync(() -> {});
        accepted.join();

        block(2);
        assertThatThrownBy(() -> block(1)).hasMessageContaining("the pool is full");

        var stages =
                Stream.generate(() -> accepted.thenRunAsync(() -> {})).limit(20).toList();
        assertThat(stages).filteredOn(stage -> !stage.isDone()).hasSize(4);
    }

    @Test
    void withoutAQueueTimeoutLaterStagesKeepTheExactBoundToo() {
        pool = builder.queueTimeout(null).queueCapacity(0).build();
        var accepted = pool.runAsync(() -> {});
        accepted.join();
        block(1);

        assertThat(accepted.thenRunAsync(() -> {})).isCompletedExceptionally();
    }

    @Test
    void aQueueFirstPoolGrowsToItsMaximumBeforeItRefuses() {
        pool = withMinuteLongTasks(builder.coreSize(1).maxSize(4));

        assertThatThrownBy(() -> block(100)).hasMessageContaining("could not start");

        assertThat(pool.snapshot().threads().size()).isEqualTo(4);
    }

    @Test
    void aDelayedTaskIsNotJudgedByTheQueueOfThisMoment() {
        pool = withMinuteLongTasks(builder.type(PoolType.SCHEDULED));
        assertThatThrownBy(() -> block(20)).hasMessageContaining("could not start");

        var delayed = ((ManagedScheduledExecutor) pool).schedule(() -> {}, 1, HOURS);

        assertThat(delayed.isDone()).isFalse();
    }

    @Test
    void goesByTheTimeThatEachTaskHasLeftToFinishIn() {
        pool = withMinuteLongTasks(builder.queueTimeout(null).inheritDeadline(true));
        block(6);

        assertThatThrownBy(() -> request(Duration.ofMinutes(7), 1))
                .hasMessageContaining("could not finish before its deadline");
        request(Duration.ofMinutes(10), 1);
    }

    @Test
    void aRequestIsAcceptedOrRefusedWithAllItsTasks() {
        pool = builder.queueTimeout(null).inheritDeadline(true).queueCapacity(1).build();
        block(1);

        request(TIMEOUT, 3);

        assertThatThrownBy(() -> request(TIMEOUT, 3)).hasMessageContaining("the pool is full");
        assertThat(pool.snapshot().queue().size()).isEqualTo(3);
    }

    @Test
    void aPoolThatDoesNotInheritAdmitsNoMoreForItsSubmittersDeadline() {
        pool = builder.queueCapacity(1).build();
        block(1);

        assertThatThrownBy(() -> request(TIMEOUT, 2)).hasMessageContaining("the pool is full");
    }

    @Test
    void aBatchUnderOneDeadlineKeepsTheExactBound() {
        pool = builder.queueTimeout(null)
                .inheritDeadline(true)
                .queueCapacity(30)
                .build();

        assertThatThrownBy(() -> request(TIMEOUT, 100)).hasMessageContaining("the pool is full");

        assertThat(pool.snapshot().tasks().submitted()).isEqualTo(32);
    }

    private void request(Duration deadline, int tasks) {
        Deadline.within(deadline, () -> {
            block(tasks);
            return null;
        });
    }

    private void block(int tasks) {
        for (int task = 0; task < tasks; task++) {
            pool.execute(gate::join);
        }
    }

    /** Writes a history into the statistics, in place of living through it. */
    private static ManagedExecutor withMinuteLongTasks(PoolBuilder builder) {
        ManagedExecutor pool = builder.build();
        var self = pool.supplyAsync(() -> (Task) WorkerState.current().item()).join();
        self.label().recordRun(Duration.ofMinutes(1).toNanos(), 100);
        return pool;
    }
}
