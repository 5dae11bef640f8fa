package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.pool;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three users at once build a random graph of a small pool's futures, and wait for, complete and cancel each other's.
 * Every stage sees its declarer's context, and every thread keeps its own. A seed fixes the steps, not their timing.
 */
@ExtendWith({Users.class, QuietPools.class})
@Tag("slow")
class PoolGraphsTest {

    private static final int SEEDS = Integer.getInteger("seeds", 6);
    private static final int STEPS = 40;

    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final AtomicInteger stagesRun = new AtomicInteger();
    private final List<Thread> workers = new CopyOnWriteArrayList<>();

    static Stream<Arguments> pools() {
        return Arrays.stream(Carrying.values())
                .flatMap(carrying -> Stream.of(
                                "rejection-policy=discard",
                                "rejection-policy=discard-oldest",
                                "rejection-policy=caller-runs",
                                "queue-timeout=1ms",
                                "run-timeout=1ms",
                                "type=scheduled",
                                "type=work-stealing")
                        .map(setting -> Arguments.of(carrying, setting)));
    }

    @ParameterizedTest
    @MethodSource("pools")
    void everyStageSeesItsDeclarerAndEveryThreadKeepsItsOwnContext(Carrying carrying, String setting) throws Exception {
        carrying.application(
                        "pools.a.max-size=2",
                        "pools.a.queue-capacity=3",
                        "defaults.thread-factory=workers",
                        "pools.a." + setting)
                .withBean("workers", ThreadFactory.class, () -> this::checkedWorker)
                .run(context -> {
                    for (int seed = 0; seed < SEEDS; seed++) {
                        play(carrying, pool(context, "a"), seed);
                        assertThat(violations).as("seed %d", seed).isEmpty();
                    }
                });
        for (Thread worker : workers) {
            worker.join();
        }

        assertThat(violations).isEmpty();
        assertThat(stagesRun).hasValueGreaterThan(10 * SEEDS);
    }

    private Thread checkedWorker(Runnable work) {
        var worker = new Thread(() -> {
            work.run();
            check("a worker at its end", Seen.now().equals(Seen.NOTHING));
        });
        workers.add(worker);
        return worker;
    }

    private void play(Carrying carrying, ManagedExecutor pool, int seed) throws InterruptedException {
        var graph = new Graph(
                carrying,
                pool,
                new CopyOnWriteArrayList<>(),
                new CopyOnWriteArrayList<>(),
                new CopyOnWriteArrayList<>());
        graph.shared().add(pool.supplyAsync(() -> "root"));
        graph.foreign().add(new CompletableFuture<>());
        var seeds = new Random(seed);
        List<Thread> threads = Stream.of("ann", "bob", "cho")
                .map(name -> new Thread(new User(name, graph, new Random(seeds.nextLong()))))
                .toList();
        for (Thread thread : threads) {
            thread.setUncaughtExceptionHandler(
                    (unused, failure) -> violations.add(failure + ", " + failure.getCause()));
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Seen completer = Users.as("dan", () -> graph.foreign().forEach(future -> future.complete("late")));
        check("whoever completes the foreign futures", completer.equals(Seen.all("dan")));
        eventually(() -> Stream.concat(graph.shared().stream(), graph.unshared().stream())
                        .allMatch(CompletableFuture::isDone)
                && pool.isQuiet());
    }

    private void check(String who, boolean holds) {
        if (!holds) {
            violations.add(
                    who + " has " + Seen.now() + " on " + Thread.currentThread().getName());
        }
    }

    /**
     * @param shared the pool's own futures, which any user may use
     * @param foreign futures that no pool made, which any user may complete
     * @param unshared JDK-made futures of tasks on the pool
     */
    private record Graph(
            Carrying carrying,
            ManagedExecutor pool,
            List<CompletableFuture<String>> shared,
            List<CompletableFuture<String>> foreign,
            List<CompletableFuture<String>> unshared) {}

    private final class User implements Runnable {

        private final String name;
        private final Graph graph;
        private final Random random;

        /** Whether this step's own task ran on this user's thread, under {@code caller-runs}. */
        private boolean ranOwnTask;

        User(String name, Graph graph, Random random) {
            this.name = name;
            this.graph = graph;
            this.random = random;
        }

        @Override
        public void run() {
            for (int i = 0; i < STEPS; i++) {
                Users.as(name, () -> {
                    int kind = random.nextInt(20);
                    ranOwnTask = false;
                    try {
                        step(kind);
                    } catch (RejectedExecutionException
                            | ExecutionException
                            | CancellationException
                            | TimeoutException e) {
                        // Each is an ordinary end of a step, and must leave the thread as it was too.
                    }
                    boolean mayBeCleared = ranOwnTask && graph.carrying() == Carrying.CLEARING_DECORATOR;
                    Seen own = Seen.all(name);
                    check(
                            name + " after a step of kind " + kind,
                            Seen.now().equals(mayBeCleared ? own.withoutTenant() : own));
                });
            }
        }

        private void step(int kind) throws InterruptedException, ExecutionException, TimeoutException {
            var work = new Work(kind, random.nextInt(6) == 0);
            ManagedExecutor pool = graph.pool();
            List<CompletableFuture<String>> shared = graph.shared();
            CompletableFuture<String> source = recent(shared);
            CompletableFuture<String> other = recent(random.nextBoolean() ? shared : graph.foreign());
            switch (kind) {
                case 0, 1, 2 -> shared.add(pool.supplyAsync(work::asTask));
                case 3 -> shared.add(source.thenApply(value -> work.inline()));
                case 4 -> shared.add(source.thenApplyAsync(value -> work.asTask()));
                case 5 -> shared.add(source.handle((value, failure) -> work.inline()));
                case 6 -> shared.add(source.handleAsync((value, failure) -> work.asTask(), pool));
                case 7 -> shared.add(source.exceptionally(failure -> work.inline()));
                case 8 -> shared.add(source.thenCombine(other, (one, two) -> work.inline()));
                case 9 -> shared.add(source.applyToEitherAsync(other, value -> work.asTask()));
                case 10 ->
                    shared.add(source.thenCompose(value -> other).whenComplete((value, failure) -> work.inline()));
                case 11 -> shared.add(pool.all(source, other).handle((none, failure) -> work.inline()));
                case 12 -> submitWithFallback(work);
                case 13 -> source.cancel(random.nextBoolean());
                case 14 -> source.complete("early");
                case 15 -> source.get(1, MILLISECONDS);
                case 16 -> graph.foreign().add(new CompletableFuture<>());
                case 17, 18 -> shared.add(pool.supplyAsync(work.after(meddlingWith(source, other))));
                default -> recent(graph.foreign()).complete("foreign");
            }
        }

        /** What a task may do to other users' futures, and must not lose its own context by. */
        private Runnable meddlingWith(CompletableFuture<String> source, CompletableFuture<String> other) {
            return switch (random.nextInt(3)) {
                case 0 -> () -> source.cancel(false);
                case 1 -> () -> other.complete("from a task");
                default -> () -> awaitBriefly(source);
            };
        }

        private static void awaitBriefly(CompletableFuture<String> future) {
            try {
                future.get(1, MILLISECONDS);
            } catch (InterruptedException | ExecutionException | TimeoutException e) {
                // Only the context after the wait matters.
            }
        }

        /** However the pool ends a JDK-made future, its fallback has the context of its task. */
        private void submitWithFallback(Work work) {
            var future = new CompletableFuture<String>();
            graph.unshared().add(future.handle((value, failure) -> work.inline()));
            try {
                future.completeAsync(work::asTask, graph.pool());
            } catch (RejectedExecutionException e) {
                future.completeExceptionally(e);
            }
        }

        /** One of the last few, since the older ones are done. */
        private CompletableFuture<String> recent(List<CompletableFuture<String>> futures) {
            return futures.get(Math.max(0, futures.size() - 1 - random.nextInt(6)));
        }

        private final class Work {

            private final Thread declarer = Thread.currentThread();
            private final int kind;
            private final boolean fails;

            Work(int kind, boolean fails) {
                this.kind = kind;
                this.fails = fails;
            }

            Supplier<String> after(Runnable first) {
                return () -> {
                    noteIfOnItsDeclarer();
                    first.run();
                    return inline();
                };
            }

            String asTask() {
                noteIfOnItsDeclarer();
                return inline();
            }

            /** In place on its declarer's thread, it may also see what that thread has and does not carry. */
            String inline() {
                stagesRun.incrementAndGet();
                Seen seen = Seen.now();
                check(
                        name + "'s stage of kind " + kind,
                        seen.equals(graph.carrying().carried(name))
                                || (isOnItsDeclarer() && seen.equals(Seen.all(name))));
                Thread.yield();
                if (fails) {
                    throw new IllegalStateException("fails");
                }
                return name;
            }

            private void noteIfOnItsDeclarer() {
                if (isOnItsDeclarer()) {
                    ranOwnTask = true;
                }
            }

            private boolean isOnItsDeclarer() {
                return declarer.equals(Thread.currentThread());
            }
        }
    }
}
