package dev.weir.integration;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.weir.ManagedExecutor;
import dev.weir.PoolType;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** The program that {@link AgentsTest} runs under an agent. It prints what its tasks saw, and how its futures ended. */
final class AgentProbe {

    /** Each is also a valid trace id when repeated, except for the last, which stands for no user. */
    static final List<String> USERS = List.of("a", "b", "c", "0");

    enum Agent {
        TTL {
            @Override
            AutoCloseable become(String user) {
                USER.set(user.equals("0") ? null : user);
                return USER::remove;
            }

            @Override
            String user() {
                return USER.get() == null ? "0" : USER.get();
            }
        },
        OPEN_TELEMETRY {
            @Override
            AutoCloseable become(String user) {
                var ids = SpanContext.create(
                        user.repeat(32), user.repeat(16), TraceFlags.getSampled(), TraceState.getDefault());
                return Span.wrap(ids).makeCurrent();
            }

            @Override
            String user() {
                return Span.current().getSpanContext().getTraceId().substring(0, 1);
            }
        };

        private static final ThreadLocal<String> USER = new TransmittableThreadLocal<>();

        abstract AutoCloseable become(String user);

        abstract String user();
    }

    /** Who builds the pools. */
    enum Setup {
        SPRING,
        CORE,
        CORE_WITH_PROPAGATOR
    }

    @EnableAutoConfiguration
    static class Application {}

    private AgentProbe() {}

    public static void main(String[] args) {
        try {
            Function<PoolType, ManagedExecutor> pools = pools(Setup.valueOf(args[1]));
            for (PoolType type : PoolType.values()) {
                ManagedExecutor pool = pools.apply(type);
                printWhatTasksSee(Agent.valueOf(args[0]), pool);
                printHowJdkFuturesEnd(pool);
            }
            System.exit(0);
        } catch (Throwable e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static Function<PoolType, ManagedExecutor> pools(Setup setup) {
        return switch (setup) {
            case CORE ->
                type -> ManagedExecutor.builder(nameOf(type))
                        .type(type)
                        .maxSize(1)
                        .build();
            case CORE_WITH_PROPAGATOR ->
                type -> ManagedExecutor.builder(nameOf(type))
                        .type(type)
                        .maxSize(1)
                        .contextPropagator(task -> Context.current().wrap(task))
                        .build();
            case SPRING -> {
                var context = SpringApplication.run(
                        Application.class,
                        "--weir.defaults.max-size=1",
                        "--weir.pools.standard.type=standard",
                        "--weir.pools.scheduled.type=scheduled",
                        "--weir.pools.stealing.type=work-stealing");
                yield type -> context.getBean(nameOf(type), ManagedExecutor.class);
            }
        };
    }

    static String nameOf(PoolType type) {
        return switch (type) {
            case STANDARD -> "standard";
            case SCHEDULED -> "scheduled";
            case WORK_STEALING -> "stealing";
        };
    }

    /** All are queued behind a task of the first user, so one run of one worker serves every user. */
    private static void printWhatTasksSee(Agent agent, ManagedExecutor pool) throws Exception {
        var release = new CountDownLatch(1);
        try (var ignored = agent.become(USERS.get(0))) {
            pool.submit(() -> release.await(60, SECONDS));
        }
        Map<String, Future<String>> tasks = new LinkedHashMap<>();
        for (String user : USERS) {
            try (var ignored = agent.become(user)) {
                submitInEveryWay(agent, pool).forEach((way, task) -> tasks.put(way + " of " + user, task));
            }
        }
        release.countDown();
        for (var task : tasks.entrySet()) {
            print(pool, task.getKey() + " saw " + task.getValue().get(60, SECONDS));
        }
    }

    private static Map<String, Future<String>> submitInEveryWay(Agent agent, ManagedExecutor pool) {
        var executed = new CompletableFuture<String>();
        pool.execute(() -> executed.complete(agent.user()));
        Callable<String> read = agent::user;
        return Map.of(
                "execute", executed,
                "submit", pool.submit(read),
                "inline stage", pool.runAsync(() -> {}).thenApply(none -> agent.user()),
                "async stage", pool.runAsync(() -> {}).thenApplyAsync(none -> agent.user()),
                "JDK task", CompletableFuture.supplyAsync(agent::user, pool),
                "JDK stage", CompletableFuture.runAsync(() -> {}, pool).thenApplyAsync(none -> agent.user(), pool),
                "fork", pool.submit(() -> ForkJoinTask.adapt(read).fork().join()));
    }

    private static void printHowJdkFuturesEnd(ManagedExecutor pool) throws Exception {
        CompletableFuture.runAsync(() -> fail("task on " + pool.name()), pool);
        CompletableFuture.completedFuture(1).thenRunAsync(() -> fail("stage on " + pool.name()), pool);
        var started = new CountDownLatch(1);
        pool.submit(() -> {
            started.countDown();
            return new CountDownLatch(1).await(60, SECONDS);
        });
        started.await();
        print(pool, "failed " + pool.snapshot().tasks().failed());

        var task = CompletableFuture.supplyAsync(() -> "ran", pool);
        var stage = CompletableFuture.completedFuture(1).thenApplyAsync(one -> "ran", pool);
        pool.shutdownNow();
        print(
                pool,
                "abandoned task: " + task.exceptionally(AgentProbe::describe).get(60, SECONDS));
        print(
                pool,
                "abandoned stage: " + stage.exceptionally(AgentProbe::describe).get(60, SECONDS));
    }

    private static String describe(Throwable failure) {
        return failure instanceof RejectedExecutionException ? "rejected" : failure.toString();
    }

    private static void fail(String message) {
        throw new IllegalStateException(message);
    }

    private static void print(ManagedExecutor pool, String line) {
        System.out.println("probe " + pool.name() + ": " + line);
    }
}
