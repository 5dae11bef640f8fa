package dev.weir.internal.spin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class AdaptiveSpinWaitTest {

    private static final long NANOS_PER_LOOK = 50;

    private final FakeMachine machine = new FakeMachine();
    private final AdaptiveSpinWait spinWait = AdaptiveSpinWait.forTask(machine.throttle);

    @Test
    void whatComesAtOnceNeedsNoYield() {
        assertThat(awaitWhatTakes(3_000)).isTrue();
        assertThat(machine.yields).isZero();
    }

    @Test
    void whatComesSoonIsWaitedForAndNoLonger() {
        long start = machine.now;
        assertThat(awaitWhatTakes(10_000)).isTrue();
        assertThat(machine.now - start).isBetween(10_000L, 10_000 + machine.nanosPerYield + NANOS_PER_LOOK);
    }

    @Test
    void whatNeedsThisProcessorIsSeldomSpunFor() {
        int waits = 100_000;
        long start = machine.now;
        for (int i = 0; i < waits; i++) {
            int before = machine.yields;
            assertThat(await(() -> machine.yields > before)).isTrue();
        }
        assertThat((machine.now - start) / waits).as("nanoseconds a wait").isLessThan(machine.nanosPerYield + 100);
    }

    @Test
    void whatAlwaysComesLateCostsLittleInTheLongRun() {
        int waits = 100_000;
        long start = machine.now;
        for (int i = 0; i < waits; i++) {
            assertThat(awaitWhatTakes(1_000_000)).isFalse();
        }
        assertThat((machine.now - start) / waits).as("nanoseconds a wait").isLessThan(50);
    }

    @Test
    void whatComesOnlyAfterManyYieldsIsSeldomWaitedFor() {
        machine.nanosPerYield = 250;
        int waits = 100_000;
        for (int i = 0; i < waits; i++) {
            awaitWhatTakes(20_000);
        }
        assertThat(machine.yields).isLessThan(waits);
    }

    @Test
    void waitingResumesWhenTheLoadChanges() {
        for (int i = 0; i < 10_000; i++) {
            awaitWhatTakes(1_000_000);
        }
        int missed = 0;
        for (int i = 0; i < 10_000; i++) {
            missed += awaitWhatTakes(5_000) ? 0 : 1;
        }
        assertThat(missed).isBetween(1, 1024);
    }

    @Test
    void aRunOfHitsMakesSpinningForgetOldMisses() {
        for (int i = 0; i < 10_000; i++) {
            awaitWhatTakes(1_000_000);
        }
        for (int i = 0; i < 10_000; i++) {
            awaitWhatTakes(1_000);
        }
        awaitWhatTakes(1_000_000);
        int yields = machine.yields;

        assertThat(awaitWhatTakes(1_000)).isTrue();
        assertThat(machine.yields).isEqualTo(yields);
    }

    @Test
    void aCrowdedMachineEndsTheWait() {
        machine.nanosPerYield = 10_000_000;
        assertThat(awaitWhatTakes(Long.MAX_VALUE / 2)).isFalse();
        assertThat(machine.yields).isOne();
    }

    @Test
    void spinningGoesOnAndLastsLongerWhileYieldingIsPaused() {
        machine.nanosPerYield = 10_000_000;
        awaitWhatTakes(Long.MAX_VALUE / 2);

        for (int i = 0; i < 50; i++) {
            assertThat(awaitWhatTakes(10_000)).isTrue();
        }
        assertThat(machine.throttle.isPaused()).isTrue();
        assertThat(machine.yields).isOne();
    }

    private boolean awaitWhatTakes(long nanos) {
        long due = machine.now + nanos;
        return await(() -> machine.now >= due);
    }

    private boolean await(BooleanSupplier ready) {
        return spinWait.await(ready, condition -> {
            machine.now += NANOS_PER_LOOK;
            return condition.getAsBoolean();
        });
    }
}
