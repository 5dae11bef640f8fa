package dev.weir.internal.simulation;

import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** A task from a {@link Source}, with all its children and stages. */
public final class Request {

    public enum Result {
        UNFINISHED,
        SUCCEEDED,
        FAILED,
        REFUSED,
        EXPIRED
    }

    public final long sent;
    public long ended = Clock.NEVER;
    public Result result = Result.UNFINISHED;

    final List<Job> started = new ArrayList<>(1);

    Request(long sent) {
        this.sent = sent;
    }

    void end(Result outcome, long now) {
        result = outcome;
        ended = now;
    }

    public boolean succeeded() {
        return result == Result.SUCCEEDED;
    }

    public boolean succeededWithin(long nanos) {
        return succeeded() && ended - sent <= nanos;
    }

    double threadTime(long from, long until) {
        return started.stream()
                .mapToDouble(job -> Math.max(0, Math.min(until, job.endedAt) - Math.max(from, job.startedAt)))
                .sum();
    }
}
