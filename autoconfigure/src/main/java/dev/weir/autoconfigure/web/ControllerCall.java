package dev.weir.autoconfigure.web;

import dev.weir.Deadline;
import dev.weir.ManagedExecutor;
import dev.weir.RequestCall;
import dev.weir.ThrowingSupplier;
import dev.weir.autoconfigure.task.MvcTask;
import dev.weir.autoconfigure.task.RunTimeouts;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.async.WebAsyncTask;

/** One invocation of a controller's method, as the code of a pool's call. Only the request's thread uses it. */
final class ControllerCall implements ThrowingSupplier<@Nullable Object, Throwable>, RequestCall {

    private final ManagedExecutor pool;
    private final HttpServletRequest request;
    private final ThrowingSupplier<@Nullable Object, Throwable> method;
    private final @Nullable Semaphore serverThreads;
    private final long submitted = System.nanoTime();
    private @Nullable Throwable thrown;

    ControllerCall(
            ManagedExecutor pool,
            HttpServletRequest request,
            ThrowingSupplier<@Nullable Object, Throwable> method,
            @Nullable Semaphore serverThreads) {
        this.pool = pool;
        this.request = request;
        this.method = method;
        this.serverThreads = serverThreads;
    }

    @Override
    @SuppressWarnings("NullAway") // It does not see that the supplier's type argument is nullable.
    public @Nullable Object get() throws Throwable {
        try {
            Object result = method.get();
            // Not for a streamed body: that is the answer itself, and is delivered even if it is late.
            if (result instanceof Callable || result instanceof WebAsyncTask) {
                Deadline.remaining()
                        .ifPresent(left -> request.setAttribute(MvcTask.DEADLINE, System.nanoTime() + left.toNanos()));
            }
            return result;
        } catch (Throwable e) {
            thrown = e;
            throw RunTimeouts.explain(e, pool, submitted);
        }
    }

    @Override
    public @Nullable Semaphore serverThreads() {
        return serverThreads;
    }

    @Override
    public void threw(Verdict verdict) {
        VerdictFilter.settleWhenAnswered(request, verdict, thrown);
    }
}
