package dev.weir.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;

/**
 * What the Javadoc of an executor interface promises. The JDK's own pool runs each test too, so none can depend on a habit
 * of Weir's.
 */
@Timeout(30)
abstract class Contract<E extends ExecutorService> {

    static final int THREADS = 2;
    static final int CAPACITY = 100;

    @RegisterExtension
    final Pools pools = new Pools();

    /** Holds tasks until the test opens it or ends. */
    final Gate gate = pools.gate();

    @Parameter
    Function<Pools, E> maker;

    E executor;

    static Stream<Named<Function<Pools, ExecutorService>>> executors() {
        Function<Pools, ExecutorService> jdk =
                pools -> new ThreadPoolExecutor(THREADS, THREADS, 60, SECONDS, new ArrayBlockingQueue<>(CAPACITY));
        // One group may fill four fifths of the queue.
        Function<Pools, ExecutorService> group =
                pools -> pools.pool(builder -> builder.maxSize(THREADS).queueCapacity(CAPACITY * 5 / 4))
                        .group("tenant");
        return Stream.concat(
                Stream.of(Named.of("ThreadPoolExecutor", jdk), Named.of("a group", group)),
                Kind.available().stream().map(kind -> Named.of(kind.name(), weir(kind))));
    }

    private static Function<Pools, ExecutorService> weir(Kind kind) {
        return pools -> pools.pool(builder -> {
            kind.applyTo(builder).maxSize(THREADS).queueCapacity(CAPACITY);
            if (kind == Kind.THREADS_FIRST) {
                builder.coreSize(0); // Or the order of growth would never come into play.
            }
        });
    }

    @BeforeEach
    final void build() {
        executor = maker.apply(pools);
    }

    @AfterEach
    final void terminate() throws InterruptedException {
        Thread.interrupted();
        gate.open();
        executor.shutdownNow();
        assertTerminates();
    }

    final void assertTerminates() throws InterruptedException {
        assertThat(executor.awaitTermination(20, SECONDS)).as("terminated").isTrue();
    }

    /** Holds every thread at the gate, so that the next task is queued. */
    final void occupyAllThreads() {
        for (int i = 0; i < THREADS; i++) {
            executor.execute(gate);
        }
        gate.awaitArrivals(THREADS);
    }

    /** Lets everything that was accepted run to its end. */
    final void drain() throws InterruptedException {
        gate.open();
        executor.shutdown();
        assertTerminates();
    }

    static <T> Callable<T> throwing(Exception failure) {
        return () -> {
            throw failure;
        };
    }

    /** A blocking call on a thread of its own. */
    static final class Caller<T> extends FutureTask<T> {
        private final Thread thread = new Thread(this);

        private Caller(Callable<T> call) {
            super(call);
        }

        /** Returns once the call is waiting. */
        static <T> Caller<T> blockedIn(Callable<T> call) {
            var caller = new Caller<>(call);
            caller.thread.start();
            Pools.eventually(() -> switch (caller.thread.getState()) {
                case WAITING, TIMED_WAITING, TERMINATED -> true;
                default -> false;
            });
            assertThat(caller.isDone()).as("returned without waiting").isFalse();
            return caller;
        }

        void interrupt() {
            thread.interrupt();
        }
    }
}
