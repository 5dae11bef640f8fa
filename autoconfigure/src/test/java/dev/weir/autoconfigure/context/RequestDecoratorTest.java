package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weir.ManagedExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** A decorator that throws outside a request, and a future of Ann's request to which other code adds stages. */
class RequestDecoratorTest {

    private final ApplicationContextRunner application = withWeir(
                    "pools.a.max-size=1", "pools.b.max-size=1", "pools.b.run-timeout=1m")
            .withUserConfiguration(Prices.class)
            .withBean(TaskDecorator.class, () -> task -> {
                RequestAttributes request = RequestContextHolder.currentRequestAttributes();
                return () -> {
                    RequestContextHolder.setRequestAttributes(request);
                    try {
                        task.run();
                    } finally {
                        RequestContextHolder.resetRequestAttributes();
                    }
                };
            });

    @EnableAsync
    static class Prices {
        @Async("a")
        public CompletableFuture<String> load(CountDownLatch ready) {
            await(ready);
            return CompletableFuture.completedFuture(request());
        }
    }

    @Test
    void stagesThatAreAddedOutsideARequestGetTheValueAndNoRequest() {
        application.run(context -> {
            var ready = new CountDownLatch(1);
            CompletableFuture<String> price =
                    inRequest("ann", () -> context.getBean(Prices.class).load(ready));

            var early = stagesOf(price, pool(context, "b"));
            ready.countDown();
            price.join();
            var late = stagesOf(price, pool(context, "b"));

            assertThat(early).map(CompletableFuture::join).containsOnly("ann's price, read in no request");
            assertThat(late).map(CompletableFuture::join).containsOnly("ann's price, read in no request");
        });
    }

    @Test
    void norDoTheyGetTheRequestThatCompletesTheFuture() {
        application.run(context -> {
            var ready = new CountDownLatch(1);
            CompletableFuture<String> price =
                    inRequest("ann", () -> context.getBean(Prices.class).load(ready));
            var stages = stagesOf(price, pool(context, "b"));

            inRequest("bob", () -> price.complete("bob"));
            ready.countDown();

            assertThat(stages).map(CompletableFuture::join).containsOnly("bob's price, read in no request");
        });
    }

    @Test
    void aTaskIsStillRefusedOutsideARequest() {
        application.run(context -> assertThatIllegalStateException()
                .isThrownBy(() -> pool(context, "a").execute(() -> {}))
                .withMessageContaining("No thread-bound request"));
    }

    @SuppressWarnings("UnnecessaryMethodReference") // It hides the pool, as another library's wrapper does.
    private static List<CompletableFuture<String>> stagesOf(CompletableFuture<String> price, ManagedExecutor other) {
        return List.of(
                price.thenApply(RequestDecoratorTest::read),
                price.handle((value, failure) -> read(value)),
                price.thenCompose(value -> CompletableFuture.completedFuture(read(value))),
                price.thenApplyAsync(RequestDecoratorTest::read),
                price.thenApplyAsync(RequestDecoratorTest::read, other),
                price.thenApplyAsync(RequestDecoratorTest::read, other::execute),
                price.thenApplyAsync(RequestDecoratorTest::read, ForkJoinPool.commonPool()));
    }

    private static String read(String owner) {
        return owner + "'s price, read in " + request();
    }

    private static String request() {
        return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes
                ? attributes.getRequest().getRequestURI()
                : "no request";
    }

    private static <T> T inRequest(String user, Supplier<T> work) {
        RequestContextHolder.setRequestAttributes(
                new ServletRequestAttributes(new MockHttpServletRequest("GET", user)));
        try {
            return work.get();
        } finally {
            RequestContextHolder.resetRequestAttributes();
        }
    }
}
