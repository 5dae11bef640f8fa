package dev.weir.internal.stats;

import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.TaskInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's name, and the way to the statistics kept under it. Names past the cap share a entry but keep their text. */
public final class Label {

    private final TaskInfo info;
    private final TaskStatistics totals;

    Label(TaskInfo info, TaskStatistics totals) {
        this.info = info;
        this.totals = totals;
    }

    public TaskInfo info() {
        return info;
    }

    public String name() {
        return info.name();
    }

    public void count(Outcome outcome) {
        totals.count(outcome);
    }

    /** Counts on the caller's own stripe where that is possible. */
    public void count(Outcome outcome, Stripes.@Nullable Stripe stripe) {
        if (stripe != null && outcome == Outcome.SUCCEEDED) {
            stripe.increment(totals.number);
        } else {
            count(outcome);
        }
    }

    public void recordWait(long nanos, int weight) {
        totals.waits.record(nanos, weight);
    }

    /** A negative weight is that of a run which did not succeed. */
    public void recordRun(long nanos, int weight) {
        totals.runs.record(nanos, Math.abs(weight));
        if (weight < 0) {
            totals.unsuccessfulRuns.record(nanos, -weight);
        }
    }

    /** Reads in the opposite order to {@link #recordRun}, so that no count is negative. */
    public Histogram successfulRunTime() {
        Histogram unsuccessful = HistogramRecorder.merge(List.of(totals.unsuccessfulRuns));
        return HistogramRecorder.merge(List.of(totals.runs)).since(unsuccessful);
    }

    /** Call before counting that failure. */
    public void countExpectedFailure() {
        totals.expectedFailures.increment();
    }
}
