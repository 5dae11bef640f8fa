package dev.weir.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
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

    double read(IterationResult iteration) {
        return switch (this) {
            case THROUGHPUT -> iteration.getPrimaryResult().getScore();
            case P99 -> iteration.getPrimaryResult().getStatistics().getPercentile(99);
            case ALLOCATION ->
                iteration.getSecondaryResults().get("gc.alloc.rate.norm").getScore();
            case FIGURE -> iteration.getSecondaryResults().get("figure").getScore();
        };
    }
}
