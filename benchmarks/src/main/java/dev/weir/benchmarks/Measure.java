package dev.weir.benchmarks;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** What a table's numbers are, and how to get one out of JMH. */
enum Measure {
    THROUGHPUT,
    P99,
    ALLOCATION,
    /** What the benchmark reports through {@link dev.weir.benchmarks.loads.Figure}. */
    FIGURE;

    boolean higherIsBetter() {
        return this == THROUGHPUT;
    }

    void configure(ChainedOptionsBuilder options) {
        options.mode(this == P99 ? Mode.SampleTime : Mode.Throughput);
        options.timeUnit(this == P99 ? TimeUnit.MICROSECONDS : TimeUnit.MILLISECONDS);
        if (this == ALLOCATION) {
            options.addProfiler(GCProfiler.class);
        }
    }

    /**
     * A fork's scores, one for each iteration. A percentile is taken over the whole fork: an iteration that spent most of
     * its time in a few slow calls has few samples, and a mean of percentiles would give those the weight of thousands.
     */
    List<Double> read(BenchmarkResult fork) {
        return switch (this) {
            case THROUGHPUT -> each(fork, IterationResult::getPrimaryResult);
            case P99 -> List.of(fork.getPrimaryResult().getStatistics().getPercentile(99));
            case ALLOCATION ->
                each(fork, iteration -> iteration.getSecondaryResults().get("gc.alloc.rate.norm"));
            case FIGURE ->
                each(fork, iteration -> iteration.getSecondaryResults().get("figure"));
        };
    }

    private static List<Double> each(BenchmarkResult fork, Function<IterationResult, Result<?>> result) {
        return fork.getIterationResults().stream()
                .map(result)
                .map(Result::getScore)
                .toList();
    }
}
