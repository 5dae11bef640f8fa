package dev.weir.benchmarks.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.weir.internal.future.Submitted;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.queue.SegmentQueue;
import java.util.concurrent.Future;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/** Plain writes travel with a task, and back with its result. */
public final class Publication {

    private Publication() {}

    @JCStressTest
    @Outcome(id = "-1", expect = ACCEPTABLE, desc = "Nothing queued yet")
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The item, with its field")
    @Outcome(expect = FORBIDDEN, desc = "The item without its field")
    @State
    public static class ThroughTheQueue {
        private final SegmentQueue queue = new SegmentQueue(() -> {});
        private final int[] item = new int[1];

        @Actor
        public void producer() {
            item[0] = 1;
            queue.add(item);
        }

        @Actor
        public void consumer(I_Result result) {
            int early = item[0]; // Brings the stale value into this processor's cache.
            result.r1 = queue.poll() == null ? -1 : Math.max(early, item[0]);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The task saw the submitter's write")
    @Outcome(expect = FORBIDDEN, desc = "It did not, or never ran")
    @State
    public static class ToTheTask {
        private final Rig rig = Rig.take();
        private int written;
        private int seen = -1;

        public ToTheTask() {
            rig.pool.execute(Rig::jitter);
        }

        @Actor
        public void submitter() {
            written = 1;
            rig.pool.submit(() -> seen = written);
        }

        @Actor
        public void worker() {
            rig.work();
        }

        @Arbiter
        public void result(I_Result result) {
            rig.finish(() -> result.r1 = seen);
        }
    }

    @JCStressTest
    @Outcome(id = "pending", expect = ACCEPTABLE, desc = "Not done yet")
    @Outcome(id = "written 1, counted 1, slot free", expect = ACCEPTABLE, desc = "Done, with all that implies")
    @Outcome(expect = FORBIDDEN, desc = "Done too early")
    @State
    public static class FromTheTask {
        private final Rig rig = Rig.take();
        private final long before = rig.pool.snapshot().tasks().succeeded();
        private int written;
        private final Future<?> future = rig.pool.submit(() -> written = 1);

        @Actor
        public void worker() {
            rig.work();
        }

        @Actor
        public void waiter(L_Result result) {
            for (int looks = 0; looks < 1000 && !future.isDone(); looks++) {
                Thread.onSpinWait();
            }
            if (!future.isDone()) {
                result.r1 = "pending";
                return;
            }
            int seen = written;
            long held = ((Submitted<?>) future).dispatcher() instanceof Kernel kernel
                    ? kernel.view().held()
                    : -1;
            long counted = rig.pool.snapshot().tasks().succeeded() - before;
            result.r1 = "written " + seen + ", counted " + counted + (held == 0 ? ", slot free" : ", slot held");
        }

        @Arbiter
        public void tidy() {
            rig.finish(() -> {});
        }
    }
}
