package dev.weir.internal.stats;

import dev.weir.Outcome;
import java.util.Arrays;

/** The counts and times of the tasks with one name. */
@SuppressWarnings("EnumOrdinal")
final class TaskStatistics {

    final HistogramRecorder waits = new HistogramRecorder();
    final HistogramRecorder runs = new HistogramRecorder();
    /** Which counter of each stripe is this name's. */
    final int index;

    /** Those of the runs that did not succeed. */
    final HistogramRecorder unsuccessfulRuns = new HistogramRecorder();

    final Counter expectedFailures = new Counter();

    private final Counter[] outcomes = new Counter[Outcome.values().length];
    private final Stripes stripes;

    TaskStatistics(int index, Stripes stripes) {
        this.index = index;
        this.stripes = stripes;
        Arrays.setAll(outcomes, ordinal -> new Counter());
    }

    void count(Outcome outcome) {
        outcomes[outcome.ordinal()].increment();
    }

    long sum(Outcome outcome) {
        return outcomes[outcome.ordinal()].sum() + (outcome == Outcome.SUCCEEDED ? stripes.sum(index) : 0);
    }
}
