package dev.weir.benchmarks.loads;

import java.util.concurrent.RecursiveTask;
import org.openjdk.jmh.annotations.Benchmark;

/** One task that splits in halves until it has {@code size} leaves. */
public class Recursion extends Submitter {

    @Benchmark
    public Integer split() throws Exception {
        return executor.submit(() -> new Half(rig, rig.size).invoke()).get();
    }

    @SuppressWarnings("serial")
    private static final class Half extends RecursiveTask<Integer> {

        private final Rig rig;
        private final int leaves;

        Half(Rig rig, int leaves) {
            this.rig = rig;
            this.leaves = leaves;
        }

        @Override
        protected Integer compute() {
            if (leaves == 1) {
                return rig.task();
            }
            var left = new Half(rig, leaves / 2).fork();
            return new Half(rig, leaves - leaves / 2).compute() + left.join();
        }
    }
}
