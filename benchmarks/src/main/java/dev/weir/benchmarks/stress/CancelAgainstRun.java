package dev.weir.benchmarks.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.Future;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** {@code cancel(true)} meets a task that is starting or finishing, with another queued behind it. */
@JCStressTest
@Outcome(id = "cancel true, runs 0, future cancelled, next clean", expect = ACCEPTABLE, desc = "Before the start")
@Outcome(id = "cancel true, runs 1, future cancelled, next clean", expect = ACCEPTABLE, desc = "While it ran")
@Outcome(id = "cancel false, runs 1, future succeeded, next clean", expect = ACCEPTABLE, desc = "Too late")
@Outcome(expect = FORBIDDEN, desc = "They disagree, a slot is lost, or the interrupt reached the next task")
@State
public class CancelAgainstRun {

    private final Rig rig = Rig.take();
    private final Future<?> future;

    private int runs;
    private boolean cancelled;
    private boolean doneAfterCancel;
    private String next = "never ran";

    public CancelAgainstRun() {
        future = rig.pool.submit(() -> {
            runs++;
            Rig.jitter();
        });
        rig.pool.execute(() -> {
            Rig.jitter();
            next = Thread.interrupted() ? "interrupted" : "clean";
        });
    }

    @Actor
    public void worker() {
        rig.work();
    }

    @Actor
    public void canceller() {
        Rig.jitter();
        cancelled = future.cancel(true);
        doneAfterCancel = future.isDone();
    }

    @Arbiter
    public void result(L_Result result) {
        rig.finish(() -> {
            String end = !doneAfterCancel ? "pending" : future.isCancelled() ? "cancelled" : "succeeded";
            result.r1 = "cancel " + cancelled + ", runs " + runs + ", future " + end + ", next " + next
                    + (rig.pool.isQuiet() ? "" : ", slots wrong");
        });
    }
}
