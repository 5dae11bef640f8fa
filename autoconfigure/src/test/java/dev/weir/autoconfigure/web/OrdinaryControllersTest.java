package dev.weir.autoconfigure.web;

import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.web.MvcApplications.client;
import static dev.weir.autoconfigure.web.MvcApplications.withMvc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

import dev.weir.CurrentUser;
import dev.weir.Diagnosis;
import dev.weir.Limited;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.util.pattern.PathPatternParser;

/** Applications that were not written with a pool in mind. */
class OrdinaryControllersTest {

    @RestController
    static class Orders {
        private final ExecutorRegistry registry;

        Orders(ExecutorRegistry registry) {
            this.registry = registry;
        }

        @GetMapping({"/api/orders", "/api/orders/", "/api/orders/{id}"})
        String groups() {
            return registry.find("api").orElseThrow().diagnose().groups().stream()
                    .map(Diagnosis.Group::key)
                    .collect(Collectors.joining());
        }
    }

    static class AnyCase implements WebMvcConfigurer {
        @Override
        public void configurePathMatch(PathMatchConfigurer paths) {
            var parser = new PathPatternParser();
            parser.setCaseSensitive(false);
            paths.setPatternParser(parser);
        }
    }

    @Test
    void aRequestCannotPassTheLimitByItsSpelling() {
        for (String pattern : new String[] {"/api/orders", "api/orders/"}) {
            withMvc("api.max-size=1", "api.requests=" + pattern)
                    .withBean(Orders.class)
                    .withBean(AnyCase.class)
                    .run(context -> {
                        MockMvc client = client(context);
                        client.perform(get("/api/orders"));
                        client.perform(get("/api/orders/"));
                        client.perform(get("/API/Orders"));
                        client.perform(get("/api/orders/1"));
                        client.perform(get("/"));

                        assertThat(pool(context, "api").snapshot().tasks().submitted())
                                .isEqualTo(3);
                    });
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aPatternThatMatchesNoControllerIsNamedAtStartUp(CapturedOutput output) {
        withMvc("api.max-size=1", "api.requests=/shop/api/**, /api/, /**, /api/*/7, /api/orders/{*rest}")
                .withBean(Orders.class)
                .run(context -> assertThat(output.getAll().lines().filter(line -> line.contains("limits nothing")))
                        .satisfiesExactlyInAnyOrder(
                                line -> assertThat(line).contains("weir.pools.api.requests has /shop/api/**,"),
                                line -> assertThat(line).contains("weir.pools.api.requests has /api,")));
    }

    @Test
    void aRequestWithoutAPrincipalKeepsTheUserThatTheApplicationNamed() {
        withMvc("api.max-size=1", "api.requests=/**", "api.fair-by=user")
                .withBean(Orders.class)
                .run(context -> CurrentUser.callAs("key-1", () -> {
                    client(context)
                            .perform(get("/api/orders"))
                            .andExpect(content().string("key-1"));
                    return client(context)
                            .perform(get("/api/orders").principal(() -> "ada"))
                            .andExpect(content().string("ada"));
                }));
    }

    @Limited("db")
    @RestController
    static class Stock {
        @InitBinder
        void bind(WebDataBinder binder) {}

        @GetMapping("/stock")
        String count(@RequestParam int id) {
            return "12";
        }

        @ExceptionHandler
        String busy(RejectedExecutionException e) {
            return "busy";
        }
    }

    @Test
    void aLimitedControllerTakesOnePermitAndHandlesItsOwnRefusal() {
        withMvc("db.max-size=1", "db.queue-capacity=0").withBean(Stock.class).run(context -> {
            MockMvc client = client(context);
            client.perform(get("/stock?id=1")).andExpect(content().string("12"));
            assertThat(pool(context, "db").snapshot().tasks().submitted()).isEqualTo(1);

            CountDownLatch release = occupy(pool(context, "db"));
            try {
                client.perform(get("/stock?id=1")).andExpect(content().string("busy"));
            } finally {
                release.countDown();
            }
        });
    }
}
