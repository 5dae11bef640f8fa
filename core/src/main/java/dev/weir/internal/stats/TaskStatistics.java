package dev.weir.internal.stats;

import dev.weir.Outcome;
import java.util.Arrays;

/** The counts and times of the tasks with one name. */
@SuppressWarnings("EnumOrdinal")
final class TaskStatistics {

    final HistogramRecorder waits = new HistogramRecorder();
    final HistogramRecorder runs = new HistogramRecorder();
    final int number;

    /** Those of the runs that did not succeed. */
    final HistogramRecorder unsuccessfulRuns = new HistogramRecorder();

    final Counter expectedFailures = new Counter();

    private final Counter[] outcomes = new Counter[Outcome.values().length];
    private final Stripes stripes;

    TaskStatistics(int number, Stripes stripes) {
        this.number = number;
        this.stripes = stripes;
        Arrays.setAll(outcomes, ordinal -> new Counter());
    }

    void count(Outcome outcome) {
        outcomes[outcome.ordinal()].increment();
    }

    long sum(Outcome outcome) {
        return outcomes[outcome.ordinal()].sum() + (outcome == Outcome.SUCCEEDED ? stripes.sum(number) : 0);
    }
}
