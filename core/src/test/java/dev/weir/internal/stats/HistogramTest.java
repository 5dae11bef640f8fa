package dev.weir.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.Histogram;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistogramTest {

    private final HistogramRecorder recorder = new HistogramRecorder();

    private Histogram read() {
        return HistogramRecorder.merge(List.of(recorder));
    }

    @Test
    void percentilesAreWithinABucketOfTheTruth() {
        long[] nanos = new Random(1)
                .doubles(10_000)
                .mapToLong(x -> (long) Math.pow(10, 4 + 6 * x))
                .sorted()
                .toArray();
        for (long each : nanos) {
            recorder.record(each, 1);
        }
        for (double share : new double[] {0.1, 0.5, 0.9, 0.99}) {
            assertThat((double) read().percentile(share).toNanos() / nanos[(int) (share * nanos.length)])
                    .isCloseTo(1, within(0.1));
        }
    }

    @Test
    void aRoundBoundIsInclusiveAndExact() {
        recorder.record(2_500_000, 1);
        recorder.record(2_500_001, 61);
        assertThat(read().countUpTo(Duration.ofNanos(2_500_000))).isEqualTo(1);
        assertThat(read().countUpTo(Duration.ofMillis(5))).isEqualTo(62);
    }

    @Test
    void sinceLeavesOutWhatCameBefore() {
        recorder.record(1_000_000_000, 1);
        Histogram earlier = read();
        recorder.record(1000, 2);
        assertThat(read().since(earlier).count()).isEqualTo(2);
        assertThat(read().since(earlier).mean()).isEqualTo(Duration.ofNanos(1000));
    }

    @Test
    void onlyAFloodIsSampledAndItsWeightsAddUp() {
        var sampler = new Sampler();
        sampler.observe(20_000, 1_000_000_000);
        assertThat(IntStream.range(0, 6100).map(sampler::weightOf)).containsOnly(1);
        sampler.observe(120_000, 2_000_000_000);
        assertThat(IntStream.range(0, 6100).map(sampler::weightOf).filter(weight -> weight > 0))
                .hasSize(100)
                .containsOnly(61);
    }
}
