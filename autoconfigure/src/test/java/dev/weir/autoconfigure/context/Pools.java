package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.pool;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.slf4j.MDC;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * The same two executors from Spring or from Weir, each with one thread.
 *
 * @param queued has room for every task
 * @param service the same as {@code queued}
 * @param callerRuns is full, so that its caller runs every task
 */
record Pools(AsyncTaskExecutor queued, ExecutorService service, Executor callerRuns, Callable<Boolean> isQuiet) {

    static void onWeir(Carrying carrying, Consumer<Pools> test) {
        carrying.application(
                        "defaults.max-size=1",
                        "pools.queued.queue-capacity=1000",
                        "pools.full.queue-capacity=0",
                        "pools.full.rejection-policy=caller-runs")
                .run(context -> {
                    var queued = pool(context, "queued");
                    new Pools((AsyncTaskExecutor) queued, queued, pool(context, "full"), queued::isQuiet).run(test);
                });
    }

    static void onSpring(Carrying carrying, Consumer<Pools> test) {
        if (!carrying.hasDecorator()) {
            Users.registerTenant();
        }
        TaskDecorator decorator = task -> whatWeirAdds(carrying.decorator().decorate(task));
        ThreadPoolTaskExecutor queued = springExecutor(decorator, 1000);
        ThreadPoolTaskExecutor full = springExecutor(decorator, 0);
        ThreadPoolExecutor service = queued.getThreadPoolExecutor();
        try {
            new Pools(queued, service, full, () -> isQuiet(service)).run(test);
        } finally {
            queued.shutdown();
            full.shutdown();
        }
    }

    /** Does the steps while no task can start, so that their order is fixed. Then lets every task run. */
    void inOneBatch(Runnable steps) {
        whileHolding(queued, steps);
        eventually(isQuiet);
    }

    private void run(Consumer<Pools> test) {
        whileHolding(callerRuns, () -> test.accept(this));
    }

    private static void whileHolding(Executor executor, Runnable steps) {
        var started = new CountDownLatch(1);
        var release = new CompletableFuture<Void>();
        executor.execute(() -> {
            started.countDown();
            release.join();
        });
        await(started);
        try {
            steps.run();
        } finally {
            release.complete(null);
        }
    }

    /** A task that runs with nothing queued behind it is the last, since only tasks submit tasks by then. */
    private static boolean isQuiet(ThreadPoolExecutor executor) throws Exception {
        return executor.submit(() -> executor.getQueue().isEmpty()).get();
    }

    private static ThreadPoolTaskExecutor springExecutor(TaskDecorator decorator, int queueCapacity) {
        var executor = new ThreadPoolTaskExecutor();
        executor.setMaxPoolSize(1);
        executor.setQueueCapacity(queueCapacity);
        executor.setTaskDecorator(decorator);
        executor.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        executor.initialize();
        return executor;
    }

    /** The intended differences: Weir carries the MDC and the span, and gives a caller its login back. */
    private static Runnable whatWeirAdds(Runnable task) {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        Runnable traced = Users.TRACER.currentTraceContext().wrap(task);
        return () -> {
            Map<String, String> ownMdc = MDC.getCopyOfContextMap();
            SecurityContext ownLogin = SecurityContextHolder.getContext();
            MDC.setContextMap(mdc);
            try {
                traced.run();
            } finally {
                MDC.setContextMap(ownMdc);
                SecurityContextHolder.setContext(ownLogin);
            }
        };
    }
}
