package dev.weir.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PatienceTest {

    private final PretendMachine machine = new PretendMachine();
    private final Patience patience = Patience.forTask(machine.courtesy);

    @Test
    void whatComesSoonIsWaitedForAndNoLonger() {
        assertThat(awaitWhatTakes(10_000)).isTrue();
        assertThat(machine.yields).isEqualTo(10);
    }

    @Test
    void whatAlwaysComesLateCostsLittleInTheLongRun() {
        int waits = 100_000;
        long start = machine.now;
        for (int i = 0; i < waits; i++) {
            assertThat(awaitWhatTakes(1_000_000)).isFalse();
        }
        assertThat((machine.now - start) / waits).as("nanoseconds a wait").isLessThan(30);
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
            missed += awaitWhatTakes(1_000) ? 0 : 1;
        }
        assertThat(missed).isBetween(1, 1024);
    }

    @Test
    void aCrowdedMachineEndsTheWait() {
        machine.nanosPerYield = 10_000_000;
        assertThat(awaitWhatTakes(Long.MAX_VALUE / 2)).isFalse();
        assertThat(machine.yields).isOne();
    }

    private boolean awaitWhatTakes(long nanos) {
        return patience.await(machine.now + nanos, due -> machine.now >= due);
    }
}
