package dev.weir.internal.stats;

import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.TaskInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's name, and the way to the statistics kept under it. Names past the cap share their statistics but keep their text. */
public final class Label {

    private final TaskInfo info;
    private final TaskStatistics statistics;

    Label(TaskInfo info, TaskStatistics statistics) {
        this.info = info;
        this.statistics = statistics;
    }

    public TaskInfo info() {
        return info;
    }

    public String name() {
        return info.name();
    }

    public void count(Outcome outcome) {
        statistics.count(outcome);
    }

    /** Counts on the caller's own stripe where that is possible. */
    public void count(Outcome outcome, Stripes.@Nullable Stripe stripe) {
        if (stripe != null && outcome == Outcome.SUCCEEDED) {
            stripe.increment(statistics.index);
        } else {
            count(outcome);
        }
    }

    public void recordWait(long nanos, int weight) {
        statistics.waits.record(nanos, weight);
    }

    /** A negative weight is that of a run which did not succeed. */
    public void recordRun(long nanos, int weight) {
        statistics.runs.record(nanos, Math.abs(weight));
        if (weight < 0) {
            statistics.unsuccessfulRuns.record(nanos, -weight);
        }
    }

    /** Reads in the opposite order to {@link #recordRun}, so that no count is negative. */
    public Histogram successfulRunTime() {
        Histogram unsuccessful = HistogramRecorder.merge(List.of(statistics.unsuccessfulRuns));
        return HistogramRecorder.merge(List.of(statistics.runs)).since(unsuccessful);
    }

    /** Call before counting that failure. */
    public void countExpectedFailure() {
        statistics.expectedFailures.increment();
    }
}
