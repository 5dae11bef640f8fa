package dev.weir.autoconfigure.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.web.context.request.RequestAttributes.SCOPE_REQUEST;

import dev.weir.Deadline;
import dev.weir.ManagedExecutor;
import dev.weir.PoolTimeoutException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;

/**
 * A controller's {@code Callable} on a pool. Spring MVC submits it inside a {@code Runnable} that catches its exception
 * and answers the request, and never reads the future. So the pool would see no failure, and the client of a dropped
 * task would wait for the request's timeout.
 *
 * <p>The {@link #INTERCEPTOR} runs inside that {@code Runnable}, and reports the exception. For a dropped task the
 * {@code Runnable} is run all the same, and the interceptor throws before the {@code Callable} is reached.
 */
public final class MvcTask {

    /** Does nothing on an executor that is not a pool. */
    public static final CallableProcessingInterceptor INTERCEPTOR = new Interceptor();

    /** The request attribute with the controller's deadline, in {@link System#nanoTime}. MVC submits after that method's call has ended. */
    public static final String DEADLINE = MvcTask.class.getName() + ".deadline";

    /** The request attribute that shows that MVC has the interceptor. */
    private static final String TASK_NAME = MvcTask.class.getName() + ".name";

    private static final ThreadLocal<@Nullable MvcTask> CURRENT = new ThreadLocal<>();

    private final Runnable processing;
    private final ManagedExecutor pool;
    private final long submitted = System.nanoTime();
    private final AtomicBoolean started = new AtomicBoolean();

    /** MVC's future. It is done before MVC answers, so that the request's end cannot cancel a task that has a result. */
    private final CompletableFuture<@Nullable Void> handle = new CompletableFuture<>();

    /** The request's thread, while it submits. */
    private volatile @Nullable Thread submitter = Thread.currentThread();

    // Only the thread that set started uses these. The first is why the pool dropped the task.
    private @Nullable Throwable refusal;
    private @Nullable Throwable failure;

    private MvcTask(Runnable processing, ManagedExecutor pool) {
        this.pool = pool;
        this.processing = processing;
    }

    static Future<?> submit(Runnable processing, ManagedExecutor pool, boolean named) {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        if (request != null && request.getAttribute(TASK_NAME, SCOPE_REQUEST) instanceof String name) {
            var task = new MvcTask(processing, named ? pool : pool.named(name));
            return request.getAttribute(DEADLINE, SCOPE_REQUEST) instanceof Long deadline
                    ? Deadline.within(Duration.ofNanos(deadline - System.nanoTime()), task::start)
                    : task.start();
        }
        return pool.submit(processing);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private Future<?> start() {
        CompletableFuture<?> task = pool.runAsync(this::run);
        task.whenComplete((result, thrown) -> refuseIfDropped(thrown));
        submitter = null;
        if (handle.isCompletedExceptionally()) {
            ReflectionUtils.rethrowRuntimeException(requireNonNull(refusal));
        }
        handle.whenComplete((result, cancellation) -> {
            if (cancellation != null) {
                task.cancel(true);
            }
        });
        return handle;
    }

    private void run() {
        if (started.compareAndSet(false, true)) {
            process();
            if (failure != null && ClientErrors.isDisconnect(failure)) {
                throw new CancellationException("The client has gone");
            } else if (failure != null && !ClientErrors.is4xx(failure)) {
                throw new CompletionException(failure);
            }
        }
    }

    /** A task that has started sends its own response, and MVC responds for one that it cancelled. */
    private void refuseIfDropped(@Nullable Throwable thrown) {
        if (thrown == null || handle.isCancelled() || !started.compareAndSet(false, true)) {
            return;
        }
        Throwable cause =
                thrown instanceof CompletionException ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
        refusal = cause instanceof RejectedExecutionException e ? PoolTaskExecutor.translate(e) : cause;
        if (Thread.currentThread().equals(submitter)) {
            // MVC's interceptors clear the thread that they run on. This one can still throw to MVC instead.
            handle.completeExceptionally(refusal);
        } else {
            process();
        }
    }

    private void process() {
        MvcTask outer = CURRENT.get();
        CURRENT.set(this);
        try {
            processing.run();
        } finally {
            CURRENT.set(outer);
        }
    }

    private static final class Interceptor implements CallableProcessingInterceptor {

        @Override
        public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> callable) {
            Object handler = request.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE, SCOPE_REQUEST);
            String name =
                    handler instanceof HandlerMethod method ? TaskNames.of(method.getMethod()) : TaskNames.of(callable);
            request.setAttribute(TASK_NAME, name, SCOPE_REQUEST);
        }

        @Override
        public <T> void preProcess(NativeWebRequest request, Callable<T> callable) throws Exception {
            MvcTask task = CURRENT.get();
            if (task != null && task.refusal != null) {
                ReflectionUtils.rethrowException(task.refusal);
            }
        }

        @Override
        public <T> void postProcess(NativeWebRequest request, Callable<T> callable, @Nullable Object result)
                throws Exception {
            MvcTask task = CURRENT.get();
            if (task != null) {
                task.failure = result instanceof Throwable thrown
                        ? RunTimeouts.explain(thrown, task.pool, task.submitted)
                        : null;
                task.handle.complete(null);
                if (task.failure instanceof PoolTimeoutException timeout) {
                    throw timeout; // MVC takes this as the result.
                }
            }
        }
    }
}
