package dev.weir.internal.monitor;

import dev.weir.Diagnosis.Sizing;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.stats.RunTotals;
import dev.weir.internal.worker.WorkerContext;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps the last half minute of {@link Load}. It asks the JVM about the workers, so tasks pay nothing for it. */
final class LoadMeter {

    private static final long WINDOW = TimeUnit.SECONDS.toNanos(30);
    private static final int MAX_THREADS = 32;
    private static final ThreadMXBean JVM = ManagementFactory.getThreadMXBean();

    private final PoolView view;

    /** Newest first. */
    private final Deque<Load> readings = new ConcurrentLinkedDeque<>();

    private Map<Long, Long> cpuByThread = Map.of();
    private double cpuNanos;
    private long samples;
    private long computing;

    LoadMeter(PoolView view) {
        this.view = view;
    }

    /** One thread calls this. */
    void read(long now) {
        lookAtWorkers();
        RunTotals runs = view.pool().statistics().runTotals();
        readings.addFirst(new Load(now, view.submitted(), runs.count(), runs.nanos(), cpuNanos, samples, computing));
        while (now - readings.getLast().nanos() > WINDOW) {
            readings.removeLast();
        }
    }

    /** A virtual thread has no CPU time, so a pool of those gets no advice. */
    private void lookAtWorkers() {
        int all = view.workers().size();
        List<WorkerContext> some = new ArrayList<>();
        for (var each = view.workers().iterator(); each.hasNext() && some.size() < MAX_THREADS; ) {
            some.add(each.next());
        }
        Map<Long, Long> cpuNow = new HashMap<>();
        for (WorkerContext worker : some) {
            long id = worker.thread().getId();
            long cpu = JVM.getThreadCpuTime(id);
            if (cpu < 0) {
                continue;
            }
            cpuNow.put(id, cpu);
            cpuNanos += (double) (cpu - cpuByThread.getOrDefault(id, cpu)) * Math.max(all, some.size()) / some.size();
            ThreadInfo info = worker.item() == null ? null : JVM.getThreadInfo(id);
            if (info != null) {
                samples++;
                computing += info.getThreadState() == Thread.State.RUNNABLE && !info.isInNative() ? 1 : 0;
            }
        }
        cpuByThread = cpuNow;
    }

    /** From the shortest span that says enough, so that advice under overload is not diluted by the calm before it. */
    @Nullable
    Sizing advice(long now) {
        Load latest = readings.peekFirst();
        if (latest == null || now - latest.nanos() > WINDOW) {
            return null;
        }
        return readings.stream()
                .map(latest::since)
                .filter(Load::isSufficient)
                .findFirst()
                .map(span -> span.advise(Runtime.getRuntime().availableProcessors()))
                .orElse(null);
    }
}
