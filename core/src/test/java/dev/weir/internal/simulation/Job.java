package dev.weir.internal.simulation;

import dev.weir.internal.time.Clock;
import java.util.function.Consumer;

/** The payload of one simulated task. The {@link Simulation} acts it out, so it is never run. */
final class Job implements Runnable {

    final Work work;
    final Request request;
    final Consumer<Request.Result> onEnd;

    /** The job that joins this one, or null. */
    final Job parent;

    long startedAt;
    long endedAt = Clock.NEVER;
    int unfinishedChildren;
    Request.Result result = Request.Result.SUCCEEDED;

    Job(Work work, Request request, Job parent, Consumer<Request.Result> onEnd) {
        this.work = work;
        this.request = request;
        this.parent = parent;
        this.onEnd = onEnd;
    }

    boolean isInVisibleWait() {
        return unfinishedChildren > 0 && work.join() == Work.Join.OWN_FUTURES;
    }

    @Override
    public void run() {
        throw new AssertionError("A real thread has run a simulated task");
    }
}
