package dev.weir.autoconfigure.task;

import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.async.AsyncWebRequest;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;

/**
 * Recognises the {@code Runnable} in which Spring MVC submits a controller's {@code Callable}. Its class is private to
 * Spring, so it is learnt from one trial submission.
 */
final class MvcRunnable {

    private static final @Nullable Class<?> TYPE = ClassUtils.isPresent(
                    "org.springframework.web.servlet.DispatcherServlet", MvcRunnable.class.getClassLoader())
            ? Trial.run()
            : null;

    private MvcRunnable() {}

    static boolean isInstance(Runnable task) {
        return task.getClass() == TYPE;
    }

    /** Notes what it is given, and runs nothing. It is loaded only with Spring MVC. */
    private static final class Trial implements AsyncTaskExecutor {

        private @Nullable Class<?> submitted;

        static @Nullable Class<?> run() {
            var trial = new Trial();
            try {
                var request = (AsyncWebRequest) Proxy.newProxyInstance(
                        AsyncWebRequest.class.getClassLoader(),
                        new Class<?>[] {AsyncWebRequest.class},
                        (proxy, method, arguments) -> method.getReturnType() == boolean.class ? Boolean.FALSE : null);
                WebAsyncManager manager = WebAsyncUtils.getAsyncManager(request);
                manager.setAsyncWebRequest(request);
                manager.setTaskExecutor(trial);
                manager.startCallableProcessing(() -> "never called");
                return Objects.requireNonNull(trial.submitted, "It did not call submit(Runnable)");
            } catch (Exception | LinkageError e) {
                LoggerFactory.getLogger(MvcRunnable.class)
                        .warn(
                                "Weir does not know how this version of Spring MVC submits a controller's Callable. Its"
                                        + " failures are not counted, and if a pool drops it, the request waits for its timeout",
                                e);
                return null;
            }
        }

        @Override
        public Future<?> submit(Runnable task) {
            submitted = task.getClass();
            return new CompletableFuture<>();
        }

        @Override
        public void execute(Runnable task) {}
    }
}
