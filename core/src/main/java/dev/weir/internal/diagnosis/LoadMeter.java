package dev.weir.internal.diagnosis;

import dev.weir.Diagnosis.Sizing;
import dev.weir.Histogram;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.task.Runner;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps the last half minute of {@link Load}. It asks the JVM about the workers, so tasks pay nothing for it. */
final class LoadMeter {

    private static final long EVERY = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long WINDOW = TimeUnit.SECONDS.toNanos(30);
    private static final int MOST_THREADS = 32;

    private final Engine engine;
    private final Deque<Load> readings = new ArrayDeque<>();
    private Map<Long, Long> cpuByThread = Map.of();
    private double cpuNanos;
    private long glimpses;
    private long computing;
    private volatile @Nullable Load recent;
    private volatile long readAt;

    LoadMeter(Engine engine) {
        this.engine = engine;
    }

    void read(long now) {
        if (now - readAt < EVERY) {
            return;
        }
        lookAtWorkers();
        Histogram runs = engine.host().statistics().runTime();
        double runNanos = runs.total().toSeconds() * 1e9 + runs.total().toNanosPart();
        var reading = new Load(now, engine.vitals().submitted(), runs.count(), runNanos, cpuNanos, glimpses, computing);
        readings.removeIf(old -> now - old.nanos() > WINDOW);
        readings.add(reading);
        // The shortest span that says enough, so that advice under overload is not diluted by the calm before it.
        for (Load earlier : readings) {
            Load span = reading.since(earlier);
            if (earlier.equals(readings.getFirst()) || span.isTelling()) {
                recent = span;
            }
        }
        readAt = now;
    }

    /** A virtual thread has no CPU time, so a pool of those gets no advice. */
    private void lookAtWorkers() {
        ThreadMXBean jvm = ManagementFactory.getThreadMXBean();
        int all = engine.crew().runners().size();
        List<Runner> some = engine.crew().runners().stream().limit(MOST_THREADS).toList();
        Map<Long, Long> cpuNow = new HashMap<>();
        for (Runner runner : some) {
            long id = runner.thread().getId();
            long cpu = jvm.getThreadCpuTime(id);
            if (cpu < 0) {
                continue;
            }
            cpuNow.put(id, cpu);
            cpuNanos += (double) (cpu - cpuByThread.getOrDefault(id, cpu)) * Math.max(all, some.size()) / some.size();
            ThreadInfo info = runner.item() == null ? null : jvm.getThreadInfo(id);
            if (info != null) {
                glimpses++;
                computing += info.getThreadState() == Thread.State.RUNNABLE && !info.isInNative() ? 1 : 0;
            }
        }
        cpuByThread = cpuNow;
    }

    @Nullable
    Sizing advice(long now) {
        Load load = recent;
        return load == null || now - readAt > WINDOW
                ? null
                : load.advise(Runtime.getRuntime().availableProcessors());
    }
}
