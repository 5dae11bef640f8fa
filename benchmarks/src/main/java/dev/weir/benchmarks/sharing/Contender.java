package dev.weir.benchmarks.sharing;

import dev.weir.ManagedExecutor;
import dev.weir.Priority;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The ways to give several groups the same number of threads, and a queue of 1,000 in all. */
enum Contender {
    WEIR,
    WEIR_PLAIN,
    JDK_SHARED,
    JDK_POOL_EACH,
    JDK_PRIORITY,
    BULKHEAD_EACH;

    static final int QUEUE = 1000;

    /** Where each group's tasks go. */
    record Setup(IntFunction<Executor> executorOf, List<? extends ExecutorService> pools) {

        void stop() {
            pools.forEach(ExecutorService::shutdownNow);
        }
    }

    /** {@code threadsOf} is the split for a pool each. */
    Setup start(int threads, int groups, IntFunction<Priority> priorityOf, IntUnaryOperator threadsOf) {
        return switch (this) {
            case WEIR, WEIR_PLAIN -> {
                ManagedExecutor pool = ManagedExecutor.builder("shared")
                        .maxSize(threads)
                        .queueCapacity(QUEUE)
                        .build();
                yield new Setup(
                        group -> this == WEIR ? pool.group(group).priority(priorityOf.apply(group)) : pool,
                        List.of(pool));
            }
            case JDK_SHARED -> {
                ExecutorService pool = fixed(threads, new LinkedBlockingQueue<>(QUEUE));
                yield new Setup(group -> pool, List.of(pool));
            }
            case JDK_POOL_EACH -> {
                var pools = IntStream.range(0, groups)
                        .mapToObj(
                                group -> fixed(threadsOf.applyAsInt(group), new LinkedBlockingQueue<>(QUEUE / groups)))
                        .toList();
                yield new Setup(pools::get, pools);
            }
            case BULKHEAD_EACH -> {
                ExecutorService pool = fixed(threads, new LinkedBlockingQueue<>(QUEUE));
                var halfThePool =
                        BulkheadConfig.custom().maxConcurrentCalls(threads / 2).build();
                var guarded = IntStream.range(0, groups)
                        .mapToObj(group -> behind(Bulkhead.of("group " + group, halfThePool), pool))
                        .toList();
                yield new Setup(guarded::get, List.of(pool));
            }
            case JDK_PRIORITY -> {
                ExecutorService pool = fixed(threads, new PriorityBlockingQueue<>());
                var order = new AtomicLong();
                yield new Setup(
                        group -> task ->
                                pool.execute(new Ranked(priorityOf.apply(group), order.getAndIncrement(), task)),
                        List.of(pool));
            }
        };
    }

    /** A task holds its permit from submission until it ends. */
    private static Executor behind(Bulkhead bulkhead, Executor pool) {
        return task -> {
            if (!bulkhead.tryAcquirePermission()) {
                throw new RejectedExecutionException();
            }
            pool.execute(() -> {
                task.run();
                bulkhead.onComplete();
            });
        };
    }

    private static ExecutorService fixed(int threads, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(threads, threads, 0, TimeUnit.SECONDS, queue);
    }

    private record Ranked(Priority priority, long order, Runnable task) implements Runnable, Comparable<Ranked> {

        @Override
        public void run() {
            task.run();
        }

        @Override
        public int compareTo(Ranked other) {
            return priority != other.priority ? priority.compareTo(other.priority) : Long.compare(order, other.order);
        }
    }
}
