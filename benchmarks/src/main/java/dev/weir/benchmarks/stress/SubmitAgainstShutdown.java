package dev.weir.benchmarks.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A task is offered as the pool shuts down. It has one outcome, and the pool terminates after it, not before. */
public final class SubmitAgainstShutdown {

    private SubmitAgainstShutdown() {}

    private static final class Race {
        final Rig rig = Rig.take();
        boolean accepted;
        int runs;
        int listed;
        boolean ranAfterTermination;

        Race() {
            // Takes the first task's extra work out of the race.
            rig.pool.execute(() -> {});
            rig.work();
        }

        void submit() {
            Rig.jitter();
            accepted = rig.accepts(() -> {
                runs++;
                ranAfterTermination = rig.pool.isTerminated();
            });
        }

        void describe(L_Result result) {
            rig.finish(() -> result.r1 = (accepted ? "accepted" : "rejected") + ", runs " + runs + ", listed " + listed
                    + (ranAfterTermination ? ", terminated early" : rig.pool.isTerminated() ? "" : ", not terminated"));
        }
    }

    @JCStressTest
    @Outcome(id = "accepted, runs 1, listed 0", expect = ACCEPTABLE, desc = "The task was first")
    @Outcome(id = "rejected, runs 0, listed 0", expect = ACCEPTABLE, desc = "Shutdown was first")
    @Outcome(expect = FORBIDDEN, desc = "No outcome, or two")
    @State
    public static class Orderly {
        private final Race race = new Race();

        @Actor
        public void submitter() {
            race.submit();
        }

        @Actor
        public void closer() {
            Rig.jitter();
            race.rig.pool.shutdown();
        }

        @Arbiter
        public void result(L_Result result) {
            race.describe(result);
        }
    }

    @JCStressTest
    @Outcome(id = "accepted, runs 1, listed 0", expect = ACCEPTABLE, desc = "It had a slot but was not yet queued")
    @Outcome(id = "accepted, runs 0, listed 1", expect = ACCEPTABLE, desc = "It was handed back")
    @Outcome(id = "rejected, runs 0, listed 0", expect = ACCEPTABLE, desc = "Shutdown was first")
    @Outcome(expect = FORBIDDEN, desc = "No outcome, or two")
    @State
    public static class Now {
        private final Race race = new Race();

        @Actor
        public void submitter() {
            race.submit();
        }

        @Actor
        public void closer() {
            Rig.jitter();
            race.listed = race.rig.pool.shutdownNow().size();
        }

        @Arbiter
        public void result(L_Result result) {
            race.describe(result);
        }
    }
}
