package dev.weir.benchmarks.sizing;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.benchmarks.sizing.Phase.Arrivals;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A pool's settings, and the load that it is given. */
record Workload(String name, int maxSize, @Nullable Duration queueTimeout, List<Phase> phases) {

    private static final int MILLIS_BETWEEN_LOOKS = 2;

    /** @param lateLimit the mean limit over the last quarter of the time */
    record Result(int successes, long turnedAway, double p99Millis, double lateLimit) {}

    Result run(boolean adaptive) {
        ManagedExecutor pool = ManagedExecutor.builder("bench")
                .maxSize(maxSize)
                .queueTimeout(queueTimeout)
                .adaptive(adaptive)
                .build();
        var run = new Run(pool, phases.get(0));
        int seconds = phases.stream().mapToInt(Phase::seconds).sum();
        int[] limits = new int[seconds];
        int second = 0;
        for (Phase phase : phases) {
            run.phase = phase;
            for (int i = 0; i < phase.seconds(); i++) {
                run.sendForASecond(i);
                limits[second++] = pool.snapshot().threads().limit();
            }
        }
        double[] latencies =
                run.latencies.stream().mapToDouble(millis -> millis).sorted().toArray();
        var tasks = pool.snapshot().tasks();
        pool.shutdownNow();
        return new Result(
                latencies.length,
                tasks.count(Outcome.REJECTED) + tasks.count(Outcome.EXPIRED),
                latencies.length == 0 ? 0 : latencies[99 * latencies.length / 100],
                Arrays.stream(limits, 3 * seconds / 4, seconds).average().orElseThrow());
    }

    private static final class Run {
        final Queue<Double> latencies = new ConcurrentLinkedQueue<>();
        volatile Phase phase;

        private final ManagedExecutor pool;
        private final Server server;
        private final AtomicInteger pending = new AtomicInteger();
        private final SplittableRandom random = new SplittableRandom(1);
        private double nextArrival = now();

        Run(ManagedExecutor pool, Phase first) {
            this.pool = pool;
            this.phase = first;
            this.server = new Server(() -> phase.knee(), () -> Downstream.around(phase.millis()));
        }

        private static double now() {
            return System.nanoTime() / 1e6;
        }

        void sendForASecond(int secondOfPhase) {
            boolean bursts = phase.arrivals() == Arrivals.BURSTS;
            for (int i = 0; bursts && secondOfPhase % Phase.SECONDS_BETWEEN_BURSTS == 0 && i < phase.load(); i++) {
                send();
            }
            for (double end = now() + 1000; now() < end; Downstream.sleep(MILLIS_BETWEEN_LOOKS)) {
                if (phase.arrivals() == Arrivals.CLOSED) {
                    nextArrival = now();
                    while (pending.get() < phase.load() && send()) {
                        // A client that is refused tries again at the next look.
                    }
                }
                while (phase.arrivals() != Arrivals.CLOSED && nextArrival < now()) {
                    nextArrival += random.nextExponential() * 1000 / (bursts ? 10 : phase.load());
                    send();
                }
            }
        }

        private boolean send() {
            double sent = now();
            pending.incrementAndGet();
            try {
                var unused = request().whenComplete((result, failure) -> {
                    pending.decrementAndGet();
                    if (failure == null) {
                        latencies.add(now() - sent);
                    }
                });
                return true;
            } catch (RejectedExecutionException refused) {
                pending.decrementAndGet();
                return false;
            }
        }

        private CompletableFuture<Boolean> request() {
            return switch (phase.shape()) {
                case PLAIN -> pool.supplyAsync(this::call);
                case STAGES -> pool.supplyAsync(this::call).thenApplyAsync(first -> call(), pool);
                case JOINS_OWN_FUTURE ->
                    pool.supplyAsync(() -> pool.supplyAsync(this::call).join());
                case JOINS_JDK_FUTURE ->
                    pool.supplyAsync(() ->
                            CompletableFuture.supplyAsync(this::call, pool).join());
                case GROUPS -> pool.group(random.nextInt(5)).supplyAsync(this::call);
            };
        }

        private boolean call() {
            try {
                server.call();
            } catch (InterruptedException stopped) {
                throw new IllegalStateException(stopped);
            }
            if (ThreadLocalRandom.current().nextDouble() < phase.failureShare()) {
                throw new IllegalStateException("A failure that has nothing to do with load");
            }
            return true;
        }
    }
}
