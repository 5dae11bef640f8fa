package dev.weir.benchmarks.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A task is queued as the only worker retires. */
@JCStressTest
@Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "The old worker ran it")
@Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "A new worker ran it")
@Outcome(expect = FORBIDDEN, desc = "Stranded, or run twice")
@State
public class SubmitAgainstRetirement {

    private final Rig rig = Rig.take();
    private int runs;

    public SubmitAgainstRetirement() {
        rig.pool.execute(() -> {});
    }

    @Actor
    public void worker(II_Result result) {
        rig.work();
        result.r1 = runs;
    }

    @Actor
    public void submitter() {
        Rig.jitter();
        rig.pool.execute(() -> runs++);
    }

    @Arbiter
    public void result(II_Result result) {
        rig.finish(() -> result.r2 = runs);
    }
}
