package dev.weir.autoconfigure.web;

import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.web.MvcApplications.client;
import static dev.weir.autoconfigure.web.MvcApplications.withMvc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.weir.PoolRejectedExecutionException;
import dev.weir.PoolTimeoutException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.http.ResponseEntity;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.ResultActions;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

class OverloadResolverTest {

    private final Exception full = new PoolRejectedExecutionException("Pool 'db' is full", false);
    private final Exception late = new PoolTimeoutException("Pool 'db' is late");

    private final WebApplicationContextRunner runner = withMvc().withBean(Pages.class);

    @RestController
    static class Pages {
        @GetMapping("/throw")
        String fail(@RequestAttribute Exception failure) throws Exception {
            throw failure;
        }

        @GetMapping("/future")
        CompletableFuture<String> future(@RequestAttribute Exception failure) {
            return CompletableFuture.<String>failedFuture(failure).thenApply(String::trim);
        }

        @GetMapping("/hang")
        String hang() throws IOException {
            try {
                new CountDownLatch(1).await();
                return "unreachable";
            } catch (InterruptedException e) {
                throw new IOException("what the interrupt broke", e);
            }
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return this::hang;
        }
    }

    private static ResultActions throwing(MockMvc client, Exception failure) throws Exception {
        return client.perform(get("/throw").requestAttr("failure", failure));
    }

    @Test
    void aRefusalOrATimeoutIsA503HoweverItIsWrapped() {
        runner.run(context -> {
            MockMvc client = client(context);
            for (Exception cause : List.of(full, late)) {
                for (Exception failure : List.of(
                        cause,
                        new CompletionException(cause),
                        new RuntimeException(new ExecutionException(cause)),
                        new CompletionException(new TaskRejectedException("refused", cause)))) {
                    throwing(client, failure)
                            .andExpect(status().isServiceUnavailable())
                            .andExpect(header().stringValues("Retry-After", "1"));
                }
                var started = client.perform(get("/future").requestAttr("failure", cause))
                        .andReturn();
                client.perform(asyncDispatch(started)).andExpect(status().isServiceUnavailable());
            }
            throwing(client, new PoolRejectedExecutionException("over its share", true))
                    .andExpect(status().isTooManyRequests())
                    .andExpect(header().stringValues("Retry-After", "1"));
        });
    }

    @Test
    void otherExceptionsAreLeftAlone() {
        runner.run(context -> {
            for (Exception failure : List.of(
                    new RejectedExecutionException(), new TimeoutException(), new IllegalStateException(full))) {
                assertThatThrownBy(() -> throwing(client(context), failure)).hasCauseReference(failure);
            }
        });
    }

    @Test
    void aFullPoolRefusesARequest() {
        runner.withPropertyValues(
                        "weir.pools.api.max-size=1", "weir.pools.api.queue-capacity=0", "weir.pools.api.requests=/**")
                .run(context -> {
                    CountDownLatch release = occupy(pool(context, "api"));
                    client(context).perform(get("/hang")).andExpect(status().isServiceUnavailable());
                    release.countDown();
                });
    }

    @Test
    void whatRunTimeoutInterruptsReachesTheHandlersAsTheTimeout() {
        runner.withPropertyValues(
                        "weir.defaults.run-timeout=30ms",
                        "weir.default-pool=web",
                        "weir.pools.web.max-size=1",
                        "weir.pools.api.max-size=1",
                        "weir.pools.api.requests=/hang")
                .run(context -> {
                    MockMvc client = client(context);

                    var started = client.perform(get("/callable")).andReturn();
                    client.perform(asyncDispatch(started)).andExpect(status().isServiceUnavailable());
                    client.perform(get("/hang")).andExpect(status().isServiceUnavailable());
                });
    }

    @RestControllerAdvice
    static class CatchAll {
        @ExceptionHandler
        String any(Exception e) {
            return "any "
                    + (e instanceof ErrorResponse error ? error.getStatusCode().value() : 500);
        }
    }

    @Test
    void aCatchAllHandlerIsGivenTheStatusAndHasTheLastWord() {
        runner.withBean(CatchAll.class)
                .run(context -> throwing(client(context), full)
                        .andExpect(status().isOk())
                        .andExpect(content().string("any 503")));
    }

    @RestControllerAdvice
    static class Naming extends CatchAll {
        @ExceptionHandler({RejectedExecutionException.class, TimeoutException.class})
        String busy(Exception e) {
            return e.getClass().getSimpleName();
        }
    }

    @Test
    void aHandlerThatNamesTheExceptionGetsItEvenBesideACatchAll() {
        runner.withBean(Naming.class).run(context -> {
            MockMvc client = client(context);

            throwing(client, full).andExpect(content().string("PoolRejectedExecutionException"));
            throwing(client, new TaskRejectedException("", full))
                    .andExpect(content().string("TaskRejectedException"));
            throwing(client, new CompletionException(late)).andExpect(content().string("PoolTimeoutException"));
        });
    }

    @RestControllerAdvice
    static class Problems extends ResponseEntityExceptionHandler {
        @ExceptionHandler
        ResponseEntity<String> any(Exception e) {
            return ResponseEntity.internalServerError().build();
        }
    }

    @Test
    void problemDetailsHaveTheStatusAndNothingOfThePool() {
        for (var application : List.of(
                runner.withBean(Problems.class), runner.withPropertyValues("spring.mvc.problemdetails.enabled=true"))) {
            application.run(context -> assertThat(throwing(client(context), full)
                            .andExpect(status().isServiceUnavailable())
                            .andExpect(header().stringValues("Retry-After", "1"))
                            .andExpect(content().contentType("application/problem+json"))
                            .andReturn()
                            .getResponse()
                            .getContentAsString())
                    .contains("503")
                    .doesNotContain("db"));
        }
    }

    @Test
    void theApplicationsOwnResolverGetsTheExceptionAsItWasThrown() {
        HandlerExceptionResolver own = (request, response, handler, e) -> {
            response.setStatus(e instanceof RejectedExecutionException ? 418 : 500);
            return new ModelAndView();
        };
        runner.withBean("own", HandlerExceptionResolver.class, () -> own)
                .run(context -> throwing(client(context), full).andExpect(status().is(418)));
    }
}
