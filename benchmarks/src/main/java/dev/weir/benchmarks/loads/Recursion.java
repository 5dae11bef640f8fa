package dev.weir.benchmarks.loads;

import java.util.concurrent.RecursiveTask;
import org.openjdk.jmh.annotations.Benchmark;

/** One task that splits in halves until it has {@code size} leaves. */
public class Recursion extends Submitter {

    @Benchmark
    public Integer split() throws Exception {
        return executor.submit(() -> new Half(fixture, fixture.size).invoke()).get();
    }

    @SuppressWarnings("serial")
    private static final class Half extends RecursiveTask<Integer> {

        private final Fixture fixture;
        private final int leaves;

        Half(Fixture fixture, int leaves) {
            this.fixture = fixture;
            this.leaves = leaves;
        }

        @Override
        protected Integer compute() {
            if (leaves == 1) {
                return fixture.task();
            }
            var left = new Half(fixture, leaves / 2).fork();
            return new Half(fixture, leaves - leaves / 2).compute() + left.join();
        }
    }
}
