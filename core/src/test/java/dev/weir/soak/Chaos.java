package dev.weir.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolSetting;
import dev.weir.PoolSnapshot;
import dev.weir.RejectionPolicy;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import dev.weir.testing.Kind;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** Builds a pool and keeps disturbing it: new settings, stray interrupts, a listener that throws, and thread famines. */
final class Chaos implements Runnable {

    private static final List<RejectionPolicy> POLICIES = List.of(RejectionPolicy.values());

    private final Kind kind;
    private final SplittableRandom random;
    private final ManagedExecutor pool;

    private volatile boolean famine;
    private volatile boolean stopped;

    Chaos(Kind kind, boolean listened, SplittableRandom random) {
        this.kind = kind;
        this.random = random;
        PoolBuilder builder =
                kind.applyTo(ManagedExecutor.builder("soak")).maxSize(4).blockTimeout(Duration.ofMillis(5));
        if (kind.keepsThreads()) {
            builder.threadFactory(this::thread);
        }
        if (listened) {
            builder.listener(new Unreliable());
        }
        pool = builder.build();
    }

    ManagedExecutor pool() {
        return pool;
    }

    void stop() {
        stopped = true;
    }

    @Override
    public void run() {
        while (!stopped) {
            famine = random.nextInt(10) == 0;
            reconfigure();
            Thread victim = Submitter.recentWorker();
            if (victim != null) {
                victim.interrupt();
            }
            PoolSnapshot.Tasks tasks = pool.snapshot().tasks();
            assertThat(tasks.ended()).isLessThanOrEqualTo(tasks.submitted());
            LockSupport.parkNanos(random.nextInt(2_000_000));
        }
    }

    private void reconfigure() {
        int max = PoolSetting.MAX_SIZE.isLive(pool.settings().type()) ? random.nextInt(1, 9) : 4;
        pool.reconfigure(settings -> {
            // A pool that is mostly too small would spend the soak on refusals.
            settings.maxSize(max)
                    .queueCapacity(random.nextInt(8) == 0 ? random.nextInt(4) : random.nextInt(200, 5000))
                    .rejectionPolicy(POLICIES.get(random.nextInt(POLICIES.size())))
                    .queueTimeout(random.nextInt(20) == 0 ? Duration.ofMillis(1) : null);
            if (kind.keepsThreads()) {
                settings.coreSize(random.nextInt(max + 1))
                        .keepAlive(Duration.ofNanos(random.nextInt(1, 1_000_000)))
                        .allowCoreThreadTimeout(random.nextBoolean());
            }
        });
    }

    private Thread thread(Runnable work) {
        if (famine) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        return new Thread(work);
    }

    private static final class Unreliable implements TaskListener {
        @Override
        public void beforeTask(TaskInfo task) {
            throwSometimes();
        }

        @Override
        public void afterTask(TaskInfo task, Throwable failure) {
            throwSometimes();
        }

        private static void throwSometimes() {
            if (ThreadLocalRandom.current().nextInt(1000) == 0) {
                throw new IllegalStateException("from the listener");
            }
        }
    }
}
