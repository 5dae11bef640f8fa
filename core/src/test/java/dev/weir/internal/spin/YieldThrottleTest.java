package dev.weir.internal.spin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class YieldThrottleTest {

    private static final long MILLI = 1_000_000;
    private static final long TIME_SLICE = 3 * MILLI;

    private final FakeMachine machine = new FakeMachine();
    private final YieldThrottle throttle = machine.throttle;
    private long tasksDone;

    @Test
    void quickYieldsGoOnForEver() {
        for (int i = 0; i < 100_000; i++) {
            throttle.yieldAfterContention();
        }
        assertThat(machine.yields).isEqualTo(100_000);
    }

    @Test
    void nobodyYieldsOnceTimeSlicesHaveBeenLost() {
        machine.nanosPerYield = TIME_SLICE;
        for (int i = 0; i < 100; i++) {
            throttle.yieldAfterContention();
        }
        assertThat(machine.yields).isEqualTo(2);
    }

    @Test
    void pausesGrowToASecondWhileTheMachineStaysCrowdedAndStartOverAfterACalm() {
        machine.nanosPerYield = TIME_SLICE;
        assertThat(LongStream.generate(this::nextPauseInMillis).limit(7))
                .containsExactly(1L, 4L, 16L, 64L, 256L, 1000L, 1000L);

        machine.now += 1000 * MILLI;
        assertThat(nextPauseInMillis()).isOne();
    }

    @Test
    void aSlowYieldIsForgivenWhereThePoolGotEnoughDone() {
        throttle.measureBy(() -> tasksDone);
        machine.nanosPerYield = TIME_SLICE;
        for (int i = 0; i < 100; i++) {
            tasksDone += 1000;
            throttle.yieldAfterContention();
        }
        assertThat(machine.yields).isEqualTo(100);
    }

    private long nextPauseInMillis() {
        while (!throttle.isPaused()) {
            throttle.yieldAfterContention();
        }
        long millis = 0;
        for (; throttle.isPaused(); millis++) {
            machine.now += MILLI;
        }
        return millis;
    }
}
