package dev.weir.benchmarks.loads;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.ManagedExecutor;
import dev.weir.RejectionPolicy;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Offers to a full pool. These are the only loads that meet the rejection policy. */
public class Saturation {

    /** The pool with the policy set. Its workers are stuck and its queue is full, unless the policy would wait. */
    @State(Scope.Benchmark)
    public static class Full {

        @Param("ABORT")
        RejectionPolicy policy;

        private Runnable release = () -> {};

        @Setup
        public void fill(Fixture fixture) throws InterruptedException {
            if (fixture.executor instanceof ManagedExecutor weir) {
                weir.reconfigure(settings -> settings.rejectionPolicy(policy));
            } else {
                ((ThreadPoolExecutor) fixture.executor).setRejectedExecutionHandler(handler(policy));
            }
            if (policy != RejectionPolicy.BLOCK) {
                release = fixture.holdWorkers();
                for (int i = 0; i < fixture.capacity; i++) {
                    fixture.executor.execute(fixture::task);
                }
            }
        }

        @TearDown
        public void release() {
            release.run();
        }
    }

    /** One submitter's tasks. */
    @State(Scope.Thread)
    public static class Caller extends Submitter {}

    @Benchmark
    public @Nullable Object execute(Full full, Caller caller) {
        try {
            caller.executor.execute(caller.fixture::task);
            return null;
        } catch (RejectedExecutionException refusal) {
            return refusal;
        }
    }

    @Benchmark
    public Object submit(Full full, Caller caller) {
        try {
            return caller.executor.submit(caller.fixture::task);
        } catch (RejectedExecutionException refusal) {
            return refusal;
        }
    }

    /** A burst much longer than the queue, for the policy that waits. */
    @Benchmark
    public void longBurst(Full full, Caller caller) throws InterruptedException {
        caller.burst.executeOn(caller.executor);
        caller.burst.await();
    }

    private static RejectedExecutionHandler handler(RejectionPolicy policy) {
        return switch (policy) {
            case ABORT -> new ThreadPoolExecutor.AbortPolicy();
            case CALLER_RUNS -> new ThreadPoolExecutor.CallerRunsPolicy();
            case DISCARD -> new ThreadPoolExecutor.DiscardPolicy();
            case DISCARD_OLDEST -> new ThreadPoolExecutor.DiscardOldestPolicy();
            case BLOCK -> Saturation::waitForRoom;
        };
    }

    private static void waitForRoom(Runnable task, ThreadPoolExecutor pool) {
        try {
            if (!pool.getQueue().offer(task, 30, SECONDS)) {
                throw new RejectedExecutionException("No room in 30 s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RejectedExecutionException(e);
        }
    }
}
