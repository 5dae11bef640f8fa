package dev.weir.soak;

import static dev.weir.testing.Pools.atRest;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.testing.Kind;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

/**
 * Runs {@code -Dsoak.tasks} tasks through every kind of pool under {@link Chaos}, and checks that none is lost, doubled or
 * left hanging. Its name keeps it out of the ordinary build; {@code .ci/soak} runs it in a small heap.
 */
class Soak {

    private static final long TASKS = Long.getLong("soak.tasks", 100_000_000);
    private static final long SEED = Long.getLong("soak.seed", 1);
    private static final int ROUNDS = 20;
    private static final int FIRST = Integer.getInteger("soak.first", 1);
    private static final int LAST = Integer.getInteger("soak.last", ROUNDS);
    private static final int SUBMITTERS = 2;

    @Test
    @Timeout(value = 1, unit = HOURS)
    @SuppressWarnings("SystemOut")
    void noTaskIsLostDoubledOrLeftHanging() throws Exception {
        ((Logger) LoggerFactory.getLogger("dev.weir")).setLevel(Level.OFF);
        List<Kind> kinds = Kind.available();
        for (int round = FIRST - 1; round < LAST; round++) {
            var random = new SplittableRandom(SEED * ROUNDS + round);
            Kind kind = kinds.get(round % kinds.size());
            int lap = round / kinds.size();
            long start = System.nanoTime();
            PoolSnapshot.Tasks tasks = soak(kind, lap % 2 == 1, lap % 4 >= 2, random);
            System.out.printf(
                    "%2d %-13s %3d s %s%n", round + 1, kind, NANOSECONDS.toSeconds(System.nanoTime() - start), tasks);
        }
    }

    /** A listener closes the path on which tasks have no wrapper, so only some rounds have one. */
    private static PoolSnapshot.Tasks soak(Kind kind, boolean listened, boolean stopped, SplittableRandom random)
            throws Exception {
        var chaos = new Chaos(kind, listened, random.split());
        ManagedExecutor pool = chaos.pool();
        int each = (int) (TASKS / ROUNDS / SUBMITTERS);
        boolean grouped = kind != Kind.WORK_STEALING && random.nextInt(3) == 0;
        if (grouped) {
            pool.reconfigure(settings -> settings.taskMaxActive(Submitter.class.getName() + "$Job", 3));
        }
        boolean calls = kind != Kind.WORK_STEALING && random.nextBoolean();
        List<Submitter> submitters = Stream.generate(() -> new Submitter(pool, each, grouped, calls, random.split()))
                .limit(SUBMITTERS)
                .toList();

        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            Future<?> meddling = threads.submit(chaos);
            for (Future<?> submitting : submitters.stream().map(threads::submit).toList()) {
                submitting.get();
            }
            chaos.stop();
            meddling.get();
            if (stopped) {
                pool.shutdownNow();
            }
            // With no further submission and no shutdown to nudge the workers.
            for (Submitter submitter : submitters) {
                submitter.awaitFutures();
            }
            atRest(pool);
            pool.shutdown();
            assertThat(pool.awaitTermination(1, MINUTES))
                    .as("%s terminates", pool)
                    .isTrue();
        } finally {
            chaos.stop();
            threads.shutdownNow();
            pool.shutdownNow();
        }

        PoolSnapshot.Tasks tasks = pool.snapshot().tasks();
        assertThat(tasks.submitted()).isEqualTo((long) each * SUBMITTERS).isEqualTo(tasks.ended());
        assertThat(tasks.succeeded())
                .isEqualTo(submitters.stream().mapToLong(Submitter::successes).sum());
        assertThat(tasks.failed())
                .isEqualTo(submitters.stream().mapToLong(Submitter::failures).sum());
        submitters.forEach(Submitter::assertNoTaskMisbehaved);
        return tasks;
    }
}
