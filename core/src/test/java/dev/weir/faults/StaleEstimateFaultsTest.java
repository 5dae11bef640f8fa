package dev.weir.faults;

import static dev.weir.faults.Checks.letPass;
import static dev.weir.faults.Checks.sideBySide;
import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.PoolBuilder;
import dev.weir.RejectionPolicy;
import dev.weir.testing.ChildJvm;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a pool concluded from an outage or a pause does not outlive it. */
class StaleEstimateFaultsTest {

    private static final int THREADS = 8;
    private static final Duration QUEUE_TIMEOUT = Duration.ofMillis(400);
    private static final Duration OUTAGE = Duration.ofMillis(1200);

    @RegisterExtension
    final Pools pools = new Pools();

    private enum Ending {
        TASKS_RETURN,
        TASKS_TIME_OUT
    }

    private record Outage(Kind kind, Ending ending, Submission way) {}

    @Test
    void burstsAfterAnOutageAreNotRefused() {
        List<Outage> outages = new ArrayList<>();
        for (Kind kind : Kind.available()) {
            outages.add(new Outage(kind, Ending.TASKS_RETURN, Submission.SUPPLY_ASYNC));
            outages.add(new Outage(kind, Ending.TASKS_TIME_OUT, Submission.SUPPLY_ASYNC));
        }
        outages.add(new Outage(Kind.QUEUE_FIRST, Ending.TASKS_RETURN, Submission.KEYED));
        outages.add(new Outage(Kind.QUEUE_FIRST, Ending.TASKS_RETURN, Submission.JDK_SUPPLY_ASYNC));

        sideBySide(outages, outage -> {
            ManagedExecutor pool = pools.pool(builder -> outage.kind
                    .applyTo(builder)
                    .maxSize(THREADS)
                    .queueTimeout(QUEUE_TIMEOUT)
                    .rejectionPolicy(RejectionPolicy.DISCARD));
            burst(pool, outage.way);

            Gate stall = pools.occupy(pool, THREADS);
            letPass(OUTAGE);
            switch (outage.ending) {
                case TASKS_RETURN -> stall.open();
                case TASKS_TIME_OUT -> pool.reconfigure(settings -> settings.runTimeout(OUTAGE));
            }
            atRest(pool);

            for (int i = 0; i < 5; i++) {
                burst(pool, outage.way);
            }
            assertThat(atRest(pool).count(Outcome.DISCARDED))
                    .as("refused tasks")
                    .isZero();
        });
    }

    /** Twenty tasks of 5 ms, which take the pool a small part of its queue-timeout. */
    private static void burst(ManagedExecutor pool, Submission way) {
        for (int i = 0; i < 20; i++) {
            way.run(pool, () -> LockSupport.parkNanos(5_000_000));
        }
        atRest(pool);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no signal that stops a process")
    @Tag("slow")
    void aPausedProcessRaisesNoFinding() throws Exception {
        ChildJvm.run(Pause.class);
    }

    static final class Pause {

        private static final Duration TWO_CHECKS = Duration.ofMillis(300);
        private static final List<String> FINDINGS = new CopyOnWriteArrayList<>();

        public static void main(String[] arguments) {
            Checks.runAndExit(() -> {
                long pid = ProcessHandle.current().pid();
                Process pause = new ProcessBuilder(
                                "sh", "-c", "read go && kill -STOP " + pid + " && sleep 2 && kill -CONT " + pid)
                        .start();
                List<ManagedExecutor> held = Kind.available().stream()
                        .map(kind -> watched(kind.applyTo(ManagedExecutor.builder(kind.name()))
                                .maxSize(1)))
                        .toList();
                keepBusy(
                        watched(ManagedExecutor.builder("below-max").coreSize(1).maxSize(2)));
                var gate = new Gate();
                held.forEach(pool -> pool.execute(() -> {
                    pool.execute(() -> {}); // Had the time really passed, this would be starvation as well as a stall.
                    gate.run();
                }));
                gate.awaitArrivals(held.size());

                letPass(TWO_CHECKS);
                try (var go = pause.getOutputStream()) {
                    go.write('\n');
                }
                assertThat(pause.waitFor()).isZero();
                letPass(TWO_CHECKS);

                assertThat(FINDINGS).isEmpty();
            });
        }

        private static ManagedExecutor watched(PoolBuilder builder) {
            ManagedExecutor pool =
                    builder.downAfterStall(Duration.ofMillis(1800)).build();
            pool.addFindingListener(finding -> FINDINGS.add(finding.pool() + " " + finding.kind()));
            return pool;
        }

        /** One task always waits. The work is in steps, so that it does not end the moment that the process resumes. */
        private static void keepBusy(ManagedExecutor pool) {
            pool.execute(() -> {
                keepBusy(pool);
                for (int step = 0; step < 5; step++) {
                    LockSupport.parkNanos(10_000_000);
                }
            });
        }
    }
}
