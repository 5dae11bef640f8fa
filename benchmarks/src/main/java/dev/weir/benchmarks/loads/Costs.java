package dev.weir.benchmarks.loads;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** What a pool uses below full load. CPU time is that of all Java threads, so not the compiler's or the GC's. */
public class Costs extends Submitter {

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int EMPTY_POOLS = 8;

    @Param("3000")
    int tasksPerSecond;

    /** Microseconds of CPU for each task, at a steady rate. What the submitter spends on keeping time is left out. */
    @Benchmark
    public void pacedCpu(Figure micros) throws InterruptedException {
        long before = cpuNanos();
        long pacing = 0;
        long start = System.nanoTime();
        for (int i = 0; i < fixture.size; i++) {
            long beforeSleep = THREADS.getCurrentThreadCpuTime();
            Fixture.sleepUntil(start + (i + 1) * 1_000_000_000L / tasksPerSecond);
            pacing += THREADS.getCurrentThreadCpuTime() - beforeSleep;
            executor.execute(burst.arm(i));
        }
        burst.await();
        micros.add((cpuNanos() - before - pacing) / 1e3 / fixture.size);
    }

    /** Microseconds of CPU for each task, for a caller that waits for each one's future. */
    @Benchmark
    public void roundTripCpu(Figure micros) {
        long before = cpuNanos();
        for (int i = 0; i < fixture.size; i++) {
            Futures.supply(executor, fixture::task).join();
        }
        micros.add((cpuNanos() - before) / 1e3 / fixture.size);
    }

    /** Kilobytes of heap that a pool retains once it has run a task on each thread and is empty again. */
    @Benchmark
    public void footprint(Figure kilobytes) throws Exception {
        List<ExecutorService> pools = new ArrayList<>();
        long before = liveBytes();
        for (int i = 0; i < EMPTY_POOLS; i++) {
            ExecutorService pool = fixture.pool.open(fixture.threads, fixture.capacity);
            pools.add(pool);
            for (int j = 0; j < fixture.threads; j++) {
                pool.submit(fixture::task).get();
            }
        }
        kilobytes.add((liveBytes() - before) / 1e3 / EMPTY_POOLS);
        for (ExecutorService pool : pools) {
            pool.shutdown();
            pool.awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    private static long cpuNanos() {
        return Arrays.stream(THREADS.getAllThreadIds())
                .map(THREADS::getThreadCpuTime)
                .sum();
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(area -> area.getType() == MemoryType.HEAP)
                .mapToLong(area -> area.getCollectionUsage().getUsed())
                .sum();
    }
}
