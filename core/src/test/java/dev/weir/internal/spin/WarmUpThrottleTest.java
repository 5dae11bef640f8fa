package dev.weir.internal.spin;

import static dev.weir.internal.spin.WarmUpThrottle.BATCH;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One worker of a pool on two processors, on simulated time. */
class WarmUpThrottleTest {

    private static final long MICROSECOND = 1_000;
    private static final long MILLISECOND = 1_000_000;

    private long now = 1;
    private long compiled;
    private double compilerShare = 1;
    private int busyWorkers = 3;
    private long tasksDone;
    private long tasksDuringAYield = 1000;
    private long yieldTime = 3 * MILLISECOND;
    private int inARow = 1;
    private int yields;

    private final WarmUpThrottle.Batch batch = new WarmUpThrottle(
            2, new CompilerLoad(() -> compiled), () -> now, this::yieldSlice, () -> busyWorkers, () -> tasksDone)
    .new Batch();

    private void yieldSlice() {
        yields++;
        tasksDone += tasksDuringAYield;
        pass(yieldTime);
    }

    private void pass(long nanos) {
        now += nanos;
        compiled += (long) (compilerShare * nanos);
    }

    private void run(long taskTime) {
        for (int i = 0; i < inARow; i++) {
            pass(taskTime);
            tasksDone++;
            batch.countTask();
        }
        batch.yieldIfDue();
    }

    private int yieldsWithin(long nanos) {
        yields = 0;
        for (long end = now + nanos; now < end; ) {
            run(MICROSECOND);
        }
        return yields;
    }

    @ParameterizedTest
    @CsvSource({"1, 3, 1, 10", "1, 64, 29, 10", "0, 64, 1, 0", "1, 2, 1, 0", "1, 64, 30, 0"})
    void itYieldsOnlyWhileTheCompilerIsBusyAndMoreWorkersThanProcessorsRunTinyTasks(
            double share, int workers, long taskMicros, int expected) {
        compilerShare = share;
        busyWorkers = workers;

        for (int i = 0; i < 10 * BATCH; i++) {
            run(taskMicros * MICROSECOND);
        }

        assertThat(yields).isEqualTo(expected);
    }

    @Test
    void itStopsSoonAfterALongWarmUpHasEnded() {
        pass(60_000 * MILLISECOND);
        assertThat(yieldsWithin(100 * MILLISECOND)).isPositive();

        compilerShare = 0;
        yieldsWithin(510 * MILLISECOND);

        assertThat(yieldsWithin(100 * MILLISECOND)).isZero();
    }

    @Test
    void itGoesOnThroughACompilationThatIsNotYetCounted() {
        yieldsWithin(1000 * MILLISECOND);
        compilerShare = 0;
        yieldsWithin(300 * MILLISECOND);

        assertThat(yieldsWithin(100 * MILLISECOND)).isPositive();
    }

    @Test
    void whatWasCompiledLongAgoIsNoBacklog() {
        pass(1000 * MILLISECOND);
        compilerShare = 0;
        pass(60_000 * MILLISECOND);

        assertThat(yieldsWithin(100 * MILLISECOND)).isZero();
    }

    /** Each of the other workers runs one batch during a yield, and the rest of it goes to other threads. */
    @ParameterizedTest
    @CsvSource({"3, 6, 1", "8, 12, 1", "8, 12, 8", "64, 70, 1"})
    void itSeldomYieldsWhileOtherThreadsTakeAllTheProcessors(int workers, long yieldMillis, int tasksInARow) {
        inARow = tasksInARow;
        busyWorkers = workers;
        tasksDuringAYield = (workers - 1L) * BATCH;
        yieldTime = yieldMillis * MILLISECOND;

        assertThat(yieldsWithin(10_000 * MILLISECOND) * yieldTime).isBetween(yieldTime, 1000 * MILLISECOND);

        yieldTime /= 3;
        assertThat(yieldsWithin(10_000 * MILLISECOND) * yieldTime).isGreaterThan(9000 * MILLISECOND);
    }
}
