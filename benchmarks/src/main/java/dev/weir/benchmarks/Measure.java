package dev.weir.benchmarks;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** What a table's numbers are, and how to get one out of JMH. */
enum Measure {
    THROUGHPUT,
    /** Throughput in the first two seconds of a JVM. */
    COLD,
    /** Throughput beside busy threads, which slow the compiler, so the warm-up is longer. */
    CROWDED,
    /** JMH times each thread by itself, which overstates short iterations if threads wait long for a processor. */
    MANY_THREADS,
    /** What the benchmark reports through {@link dev.weir.benchmarks.loads.Figure}. */
    FIGURE;

    boolean higherIsBetter() {
        return this != FIGURE;
    }

    void configure(ChainedOptionsBuilder options) {
        options.mode(Mode.Throughput).timeUnit(TimeUnit.MILLISECONDS);
        if (this == COLD) {
            options.warmupIterations(0).measurementIterations(1).measurementTime(TimeValue.seconds(2));
        } else if (this == CROWDED) {
            options.warmupTime(TimeValue.seconds(5)).measurementTime(TimeValue.seconds(1));
        } else if (this == MANY_THREADS) {
            options.warmupTime(TimeValue.seconds(3)).measurementIterations(2).measurementTime(TimeValue.seconds(3));
        }
    }

    /** A fork's scores, one for each iteration. */
    List<Double> read(BenchmarkResult fork) {
        return switch (this) {
            case THROUGHPUT, COLD, CROWDED, MANY_THREADS -> each(fork, IterationResult::getPrimaryResult);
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
