package dev.weir.faults;

import static dev.weir.faults.Checks.await;
import static dev.weir.faults.Checks.failureOf;
import static dev.weir.faults.Checks.resultOf;
import static dev.weir.faults.Checks.sideBySide;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.testing.ChildJvm;
import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Another thread fills the heap while pools of every kind are in use. Once memory is back, they are whole. */
class OutOfMemoryFaultsTest {

    @Test
    void poolsGoOnOnceMemoryIsBack() throws Exception {
        for (int round = 0; round < Effort.times(1); round++) {
            ChildJvm.run(Shortage.class, "-Xmx24m", "-XX:+UseG1GC");
        }
    }

    static final class Shortage {

        private static final long HALF_A_SECOND = MILLISECONDS.toNanos(500);

        /** A field, so that the compiler cannot free it early. */
        @SuppressWarnings("UnusedVariable")
        private static volatile Object[] ballast;

        public static void main(String[] arguments) {
            Checks.runAndExit(() -> {
                // Log events are still made, but the output is kept for this test's own failure.
                ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).detachAndStopAllAppenders();
                List<Client> clients =
                        Kind.available().stream().map(Client::new).toList();
                clients.forEach(client -> client.thread.start());
                // A class whose initializer runs out of memory is lost for good, and the JDK's are no exception.
                await("every kind of task has run", () -> clients.stream().allMatch(Client::isWarm));

                fillTheHeap();

                clients.forEach(client -> client.stopped = true);
                sideBySide(clients, Client::assertRecovered);
            });
        }

        private static void fillTheHeap() {
            long end = System.nanoTime() + HALF_A_SECOND;
            boolean full = false;
            for (int size = 1 << 16; !full || System.nanoTime() - end < 0; ) {
                try {
                    var chunk = new Object[size];
                    chunk[0] = ballast;
                    ballast = chunk;
                } catch (OutOfMemoryError e) {
                    if (size == 1 && !full) {
                        full = true;
                        end = System.nanoTime() + HALF_A_SECOND;
                    }
                    size = Math.max(1, size / 16);
                }
            }
            ballast = null;
        }
    }

    private enum Way {
        EXECUTE,
        SUBMIT,
        SUPPLY_ASYNC,
        KEYED,
        JDK_SUPPLY_ASYNC,
        STAGE,
        ALL,
        FAILING,
        TIMING_OUT,
        DELAYED
    }

    /** Keeps one pool busy, and remembers the futures of the tasks that it accepted. */
    private static final class Client {

        private static final int THREADS = 3;
        private static final int KEYS = 3;
        private static final Way[] WAYS = Way.values();
        private static final Duration LIMIT = Duration.ofMillis(20);

        private final Kind kind;
        private final ManagedExecutor pool;
        private final Thread thread = new Thread(this::submitUntilStopped);
        private final AtomicInteger periodicRuns = new AtomicInteger();
        private final Future<?> periodic;

        /** A slot is used again only when its future is done. Remembering a future needs no memory. */
        private final Future<?>[] accepted = new Future<?>[20 * WAYS.length];

        private volatile int turn;
        private volatile boolean stopped;

        Client(Kind kind) {
            this.kind = kind;
            var builder = kind.applyTo(ManagedExecutor.builder("orders"))
                    .maxSize(THREADS)
                    .queueCapacity(50)
                    .queueTimeout(LIMIT)
                    .runTimeout(LIMIT);
            if (kind == Kind.THREADS_FIRST) {
                builder.coreSize(0).keepAlive(Duration.ofMillis(1)); // Threads start and end during the shortage.
            }
            pool = builder.build();
            periodic = pool instanceof ManagedScheduledExecutor scheduler && kind == Kind.SCHEDULED
                    ? scheduler.scheduleWithFixedDelay(periodicRuns::incrementAndGet, 0, 2, MILLISECONDS)
                    : null;
        }

        boolean isWarm() {
            return turn > accepted.length;
        }

        private void submitUntilStopped() {
            for (int next = 0; !stopped; turn = ++next) {
                int slot = next % accepted.length;
                try {
                    if (accepted[slot] == null || accepted[slot].isDone()) {
                        accepted[slot] = submit(slot);
                    }
                } catch (OutOfMemoryError | RejectedExecutionException notAccepted) {
                    accepted[slot] = null;
                }
                LockSupport.parkNanos(500_000);
            }
        }

        private Future<?> submit(int slot) {
            return switch (WAYS[slot % WAYS.length]) {
                case EXECUTE -> {
                    pool.execute(Client::work);
                    yield null;
                }
                case SUBMIT -> pool.submit(Client::work);
                case SUPPLY_ASYNC -> pool.supplyAsync(Client::work);
                case KEYED -> pool.serial(slot % KEYS).supplyAsync(Client::work);
                case JDK_SUPPLY_ASYNC -> CompletableFuture.supplyAsync(Client::work, pool);
                case STAGE ->
                    pool.supplyAsync(Client::work)
                            .thenApplyAsync(bytes -> work())
                            .thenApply(bytes -> bytes.length);
                case ALL -> pool.all(pool.supplyAsync(Client::work));
                case FAILING ->
                    pool.runAsync(() -> {
                        throw new IllegalStateException();
                    });
                case TIMING_OUT ->
                    slot / WAYS.length % 5 == 0 ? pool.runAsync(new Gate()) : null; // Each holds a thread for long.
                case DELAYED ->
                    periodic == null
                            ? null
                            : ((ManagedScheduledExecutor) pool).schedule(Client::work, 10, MILLISECONDS);
            };
        }

        private static byte[] work() {
            LockSupport.parkNanos(1_000_000);
            return new byte[64];
        }

        void assertRecovered() {
            await("the client stops", () -> !thread.isAlive());
            for (int slot = 0; slot < accepted.length; slot++) {
                if (accepted[slot] != null) {
                    await("the future of " + WAYS[slot % WAYS.length] + " ends", accepted[slot]::isDone);
                }
            }
            if (periodic != null) {
                int runs = periodicRuns.get();
                await("the periodic task goes on", () -> periodicRuns.get() > runs + 1);
                periodic.cancel(false);
            }
            await("the pool comes to rest", pool::isQuiet);
            pool.reconfigure(settings -> settings.queueTimeout(null).runTimeout(null));
            for (int key = 0; key < KEYS; key++) {
                resultOf("a keyed task", pool.serial(key).submit(Client::work));
            }
            assertThreadsAndTimerWork();

            pool.shutdown();
            await("the pool terminates", pool::isTerminated);
            PoolSnapshot.Tasks tasks = pool.snapshot().tasks();
            assertThat(tasks.ended()).as("the outcomes of %s", tasks).isEqualTo(tasks.submitted());
        }

        private void assertThreadsAndTimerWork() {
            await("the pool comes to rest", pool::isQuiet);
            assertThat(pool.snapshot().queue().remaining()).as("free slots").isEqualTo(50);
            var gate = new Gate();
            var running = IntStream.range(0, THREADS)
                    .mapToObj(i -> pool.runAsync(gate))
                    .toList();
            gate.awaitArrivals(THREADS);
            var queued = pool.runAsync(() -> {});

            pool.reconfigure(settings -> settings.downAfterStall(LIMIT));
            await("the stall is found", () -> pool.snapshot().isDown(Instant.now()));
            pool.reconfigure(settings -> settings.queueTimeout(LIMIT));
            assertThat(failureOf("a task past queue-timeout", queued)).isInstanceOf(RejectedExecutionException.class);
            pool.reconfigure(settings -> settings.runTimeout(LIMIT));
            running.forEach(task ->
                    assertThat(failureOf("a task past run-timeout", task)).isInstanceOf(TimeoutException.class));
        }

        @Override
        public String toString() {
            return kind.name();
        }
    }
}
