package dev.weir.internal.stats;

import dev.weir.Outcome;
import dev.weir.TaskInfo;

/** A task's name, and the way to the statistics kept under it. Names past the cap share a tally but keep their text. */
public final class Label {

    private final TaskInfo info;
    private final Tally tally;

    Label(TaskInfo info, Tally tally) {
        this.info = info;
        this.tally = tally;
    }

    public TaskInfo info() {
        return info;
    }

    public String name() {
        return info.name();
    }

    public void count(Outcome outcome) {
        tally.counter(outcome).increment();
    }

    public void recordWait(long nanos, int weight) {
        tally.waits.record(nanos, weight);
    }

    public void recordRun(long nanos, int weight) {
        tally.runs.record(nanos, weight);
    }
}
