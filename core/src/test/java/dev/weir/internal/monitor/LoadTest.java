package dev.weir.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoadTest {

    private static final long TEN_SECONDS = 10_000_000_000L;

    @Test
    void blockingTasksNeedArrivalRateTimesRunTime() {
        var sizing = new Load(TEN_SECONDS, 4000, 4000, 4000 * 20e6, 4000 * 0.2e6, 100, 1).advise(2);
        assertThat(sizing.threads()).isEqualTo(10);
        assertThat(sizing.arithmetic())
                .isEqualTo(
                        "400.0 tasks/s x 20.00 ms = 8.0 busy threads; x 1.25 headroom = 10 threads. The limit is 2 processors / 0.010 CPU share = 200 threads. So 10.");
    }

    @Test
    void computingTasksNeedNoMoreThanTheProcessorsEvenIfTheyQueueForThem() {
        var sizing = new Load(TEN_SECONDS, 4000, 4000, 4000 * 40e6, 4000 * 5e6, 100, 100).advise(2);
        assertThat(sizing.threads()).isEqualTo(2);
        assertThat(sizing.arithmetic()).endsWith("the processors are the limit.");
    }

    @Test
    void tooLittleDataGivesNoAdvice() {
        assertThat(new Load(TEN_SECONDS, 20, 20, 1e9, 1e8, 10, 1).advise(2)).isNull();
        assertThat(new Load(1_000_000_000, 4000, 4000, 1e9, 1e8, 10, 1).advise(2))
                .isNull();
    }
}
