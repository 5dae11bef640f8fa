package dev.weir.autoconfigure.web;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.web.MvcApplications.client;
import static dev.weir.autoconfigure.web.MvcApplications.withMvc;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.weir.Deadline;
import dev.weir.ManagedExecutor;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

class RequestDeadlineTest {

    private final WebApplicationContextRunner runner = withMvc(
                    "api.max-size=1", "api.requests=/**", "api.deadline=300ms", "lookups.inherit-deadline=true")
            .withPropertyValues("weir.default-pool=lookups")
            .withBean(Pages.class);

    @RestController
    static class Pages {
        private final ManagedExecutor lookups;

        Pages(@Qualifier("lookups") ManagedExecutor lookups) {
            this.lookups = lookups;
        }

        @GetMapping("/late")
        String late() {
            eventually(() -> Deadline.remaining().orElseThrow().isZero());
            return "committed";
        }

        @GetMapping("/late-stream")
        StreamingResponseBody lateStream() {
            late();
            return out -> out.write('x');
        }

        @GetMapping("/join")
        void join() {
            var release = new CountDownLatch(1);
            try {
                lookups.runAsync(() -> await(release)).join();
            } finally {
                release.countDown();
            }
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return () -> "has a deadline: " + Deadline.remaining().isPresent();
        }
    }

    @Test
    void aRequestThatExpiresOrWhoseTaskTimesOutGetsA503() {
        runner.run(context -> {
            MockMvc client = client(context);
            client.perform(get("/join")).andExpect(status().isServiceUnavailable());

            pool(context, "api").reconfigure(settings -> settings.paused(true));
            client.perform(get("/late")).andExpect(status().isServiceUnavailable());
        });
    }

    @Test
    void whatAControllerReturnsIsDeliveredEvenIfItIsLate() {
        runner.run(context -> {
            MockMvc client = client(context);

            client.perform(get("/late")).andExpect(content().string("committed"));
            client.perform(asyncDispatch(client.perform(get("/late-stream")).andReturn()))
                    .andExpect(content().string("x"));
        });
    }

    @Test
    void aControllersCallableIsATaskOfItsRequest() {
        runner.withPropertyValues("weir.pools.api.deadline=1m").run(context -> {
            MockMvc client = client(context);

            client.perform(asyncDispatch(client.perform(get("/callable")).andReturn()))
                    .andExpect(content().string("has a deadline: true"));
        });
    }
}
