package dev.weir.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureCounterTest {

    private static final long SECOND = 1_000_000_000;

    private final FailureCounter run = new FailureCounter(SECOND);

    private long loggedOf(int failures, long time) {
        return IntStream.range(0, failures)
                .filter(i -> run.count(time, Map.of()))
                .count();
    }

    @Test
    void aLowRateIsAlwaysLoggedInFull() {
        assertThat(IntStream.range(1, 500).allMatch(second -> run.count(second * SECOND, Map.of())))
                .isTrue();
    }

    @Test
    void aFloodIsSummarisedAfterASecondAndThenOnceAWindow() {
        assertThat(loggedOf(100, SECOND)).isEqualTo(25);
        assertThat(run.takeUnlogged(SECOND + 1, SECOND + 1)).isNull();
        assertThat(run.takeUnlogged(2 * SECOND, 2 * SECOND).count()).isEqualTo(75);

        assertThat(loggedOf(100, 5 * SECOND) + loggedOf(100, 11 * SECOND)).isZero();
        assertThat(run.takeUnlogged(11 * SECOND, 11 * SECOND)).isNull();
        assertThat(run.takeUnlogged(12 * SECOND, 12 * SECOND).count()).isEqualTo(200);
    }

    @Test
    void afterACalmWindowFailuresAreLoggedInFullAgain() {
        loggedOf(100, SECOND);
        assertThat(loggedOf(3, 30 * SECOND)).isEqualTo(3);
    }
}
