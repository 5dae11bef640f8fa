package dev.weir.faults;

import static dev.weir.faults.Checks.await;
import static dev.weir.faults.Checks.failureOf;
import static dev.weir.faults.Checks.resultOf;
import static dev.weir.testing.Pools.atRest;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolBuilder;
import dev.weir.RejectionPolicy;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** A live pool and its threads keep nothing of a finished task, or of the code that submitted it. */
class ReachabilityFaultsTest {

    private static final Duration AT_ONCE = Duration.ofMillis(1);
    private static final ThreadLocal<Object> TENANT = new InheritableThreadLocal<>();

    @RegisterExtension
    final Pools pools = new Pools();

    private final Map<String, WeakReference<Object>> watched = new ConcurrentHashMap<>();

    /** The collected log would keep exceptions and MDC values. */
    @BeforeEach
    void dropTheLog() {
        ((Logger) LoggerFactory.getLogger("dev.weir")).detachAndStopAllAppenders();
    }

    @AfterEach
    void clearTheTenant() {
        TENANT.remove();
    }

    private <T> T watch(String what, T object) {
        assertThat(watched.put(what, new WeakReference<>(object))).isNull();
        return object;
    }

    private void assertAllCollected() {
        assertThat(watched).isNotEmpty();
        try {
            await("nothing is reachable", () -> {
                System.gc();
                watched.values().removeIf(reference -> reference.refersTo(null));
                return watched.isEmpty();
            });
        } catch (AssertionError e) {
            throw new AssertionError(
                    "Still reachable: " + watched.keySet().stream().sorted().toList(), e);
        }
    }

    /** A pool with a decorator that carries the tenant. */
    private ManagedExecutor pool(Kind kind, int threads) {
        return pools.pool(builder -> kind.applyTo(builder).maxSize(threads).contextPropagator(task -> {
            Object tenant = TENANT.get();
            return () -> {
                TENANT.set(tenant);
                try {
                    task.run();
                } finally {
                    TENANT.remove();
                }
            };
        }));
    }

    /** Submits a task whose payload, context and future are all watched. */
    private CompletableFuture<Object> submit(String name, ManagedExecutor pool, Submission way, Supplier<Object> body) {
        Object payload = watch(name + ": payload", new Object());
        TENANT.set(watch(name + ": tenant", new Object()));
        MDC.put("request", watch(name + ": MDC", "request of " + name));
        try {
            return watch(
                    name + ": future",
                    way.supply(pool, () -> List.of(payload, body.get()).get(1)));
        } finally {
            TENANT.remove();
            MDC.clear();
        }
    }

    private interface Scenario {
        void play(String name, Kind kind, Submission way);
    }

    /** Each case has a pool of its own, so that its task is the last that the pool has seen. */
    private void assertNothingIsKept(Scenario scenario) {
        for (Kind kind : Kind.available()) {
            for (Submission way : Submission.values()) {
                scenario.play(kind + " " + way, kind, way);
            }
        }
        assertAllCollected();
    }

    @Test
    void nothingIsKeptOfATaskThatSucceeded() {
        assertNothingIsKept((name, kind, way) ->
                resultOf(name, submit(name, pool(kind, 1), way, () -> watch(name + ": result", new Object()))));
    }

    @Test
    void nothingIsKeptOfATaskThatFailed() {
        assertNothingIsKept((name, kind, way) -> {
            ManagedExecutor pool = pool(kind, 1);
            failureOf(name, submit(name, pool, way, () -> {
                throw watch(name + ": exception", new IllegalStateException());
            }));
            endThreadsOf(pool);
        });
    }

    /** The JVM itself can keep the last exception that a live thread threw. The pool stays reachable. */
    private static void endThreadsOf(ManagedExecutor pool) {
        pool.shutdown();
        await("the pool terminates", pool::isTerminated);
    }

    @Test
    void nothingIsKeptOfATaskThatTimedOut() {
        assertNothingIsKept((name, kind, way) -> {
            ManagedExecutor pool = pool(kind, 1);
            pool.reconfigure(settings -> settings.runTimeout(AT_ONCE));
            failureOf(name, submit(name, pool, way, () -> pools.gate().pass("late")));
        });
    }

    @Test
    void nothingIsKeptOfATaskThatExpiredWhileTheWorkerIsStuck() {
        assertNothingIsKept((name, kind, way) -> {
            ManagedExecutor pool = pool(kind, 1);
            pools.occupy(pool, 1);
            pool.reconfigure(settings -> settings.queueTimeout(AT_ONCE));
            failureOf(name, submit(name, pool, way, Object::new));
        });
    }

    @Test
    void nothingIsKeptOfATaskThatWasEvictedWhileTheWorkerIsStuck() {
        assertNothingIsKept((name, kind, way) -> {
            if (way != Submission.KEYED) { // Its order forbids eviction.
                ManagedExecutor pool = pool(kind, 1);
                pool.reconfigure(settings -> settings.queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
                pools.occupy(pool, 1);
                var evicted = submit(name, pool, way, Object::new);
                pool.execute(() -> {});
                failureOf(name, evicted);
            }
        });
    }

    @Test
    void aTaskThatIsStillPendingKeepsNothingOfTheTaskThatSubmittedIt() {
        ManagedScheduledExecutor timers = pools.scheduled(builder -> builder.maxSize(1));
        ManagedExecutor stuck = pools.pool(builder -> builder.maxSize(1));
        pools.occupy(stuck, 1);
        Runnable nothing = () -> {};

        assertNothingIsKept((name, kind, way) -> resultOf(name, submit(name, pool(kind, 1), way, () -> {
            timers.scheduleAtFixedRate(nothing, 1, 1, HOURS);
            MDC.clear(); // The others are meant to carry it.
            timers.schedule(nothing, 1, HOURS);
            stuck.execute(nothing);
            stuck.serial("key").runAsync(nothing).thenRunAsync(nothing);
            return watch(name + ": result", new Object());
        })));
    }

    @Test
    void aTimerOfTheSamePoolKeepsNothingOfTheTaskThatSetIt() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.maxSize(1));

        resultOf("the task", pool.submit(() -> {
            pool.schedule(() -> {}, 1, HOURS);
            return watch("result", new byte[1 << 20]);
        }));

        assertAllCollected();
    }

    @Test
    void nothingIsKeptOfARescue() {
        for (Kind kind : Kind.available()) {
            ManagedExecutor pool = pool(kind, 2);
            Gate gate = pools.gate();
            for (String name : List.of(kind + " first", kind + " second")) {
                submit(
                        name,
                        pool,
                        Submission.SUPPLY_ASYNC,
                        () -> gate.pass(pool)
                                .supplyAsync(() -> watch(name + ": child's result", new Object()))
                                .join());
            }
            gate.awaitArrivals(2);
            gate.open();
            assertThat(atRest(pool).rescued()).isPositive();
        }
        assertAllCollected();
    }

    @Test
    void threadsKeepNothingOfTheClassLoaderWhoseCodeStartedThem() throws Exception {
        for (Kind kind : Kind.available()) {
            startThreadsFromAPlugin(kind.name(), kind::applyTo);
        }
        startThreadsFromAPlugin("with a thread factory", builder -> builder.threadFactory(Thread::new));

        assertAllCollected();
    }

    /** Afterwards the worker is idle, the timer is alive, and a callback thread is in a callback of the host's. */
    private void startThreadsFromAPlugin(String name, Consumer<PoolBuilder> settings) throws Exception {
        ManagedExecutor pool = pools.pool(settings.andThen(builder -> builder.maxSize(1)
                .queueCapacity(1)
                .rejectionPolicy(RejectionPolicy.DISCARD_OLDEST)
                .runTimeout(Duration.ofHours(1))));
        Object plugin = watch(name, new PluginLoader()).newPlugin();
        Gate worker = pools.gate();
        Gate callback = pools.gate();

        ((Executor) plugin).execute(() -> pool.execute(worker));
        worker.awaitArrivals(1);
        pool.runAsync(() -> {}).whenComplete((result, failure) -> callback.run());
        ((Executor) plugin).execute(() -> pool.execute((Runnable) plugin));
        callback.awaitArrivals(1);
        worker.open();

        await("the plugin's task has run", () -> pool.snapshot().tasks().succeeded() == 2);
    }

    @Test
    void theRecordOfAFailureKeepsNothingOfItsClassLoader() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> {});

        pool.submit((Callable<?>) watch("the loader", new PluginLoader()).newPlugin());
        endThreadsOf(pool);

        assertAllCollected();
        assertThat(pool.diagnose().failures()).hasSize(1);
    }

    /** As an executor it calls with its own frame and context class loader. As a callable it throws its own type. */
    public static final class Plugin extends RuntimeException implements Executor, Runnable, Callable<Void> {

        private static final long serialVersionUID = 1;

        @Override
        public void execute(Runnable call) {
            Thread thread = Thread.currentThread();
            ClassLoader before = thread.getContextClassLoader();
            thread.setContextClassLoader(getClass().getClassLoader());
            try {
                call.run();
            } finally {
                thread.setContextClassLoader(before);
            }
        }

        @Override
        public void run() {}

        @Override
        public Void call() {
            throw new Plugin();
        }
    }

    private static final class PluginLoader extends ClassLoader {

        Object newPlugin() throws IOException, ReflectiveOperationException {
            String name = Plugin.class.getName();
            try (InputStream in = Plugin.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                byte[] code = in.readAllBytes();
                return defineClass(name, code, 0, code.length).getConstructor().newInstance();
            }
        }
    }
}
