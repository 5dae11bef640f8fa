package dev.weir.autoconfigure.web;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.web.MvcApplications.client;
import static dev.weir.autoconfigure.web.MvcApplications.withMvc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.weir.Diagnosis;
import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.View;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

class RequestsTest {

    private final WebApplicationContextRunner runner = withMvc(
                    "api.max-size=2", "api.requests=/api/**", "reports.max-size=1", "reports.requests=/api/reports/*")
            .withBean(Pages.class);

    /** Final, with methods that are not public: no proxy could stand in for it. */
    @RestController
    @SuppressWarnings("UnusedMethod")
    static final class Pages {
        final List<String> steps = new ArrayList<>();
        private final ExecutorRegistry registry;

        Pages(ExecutorRegistry registry) {
            this.registry = registry;
        }

        @GetMapping({"/api/orders", "/api/reports/{id}", "/other"})
        private String running() {
            return registry.all().stream()
                    .flatMap(pool -> pool.runningTasks(9, false).stream().map(task -> pool.name() + ":" + task.name()))
                    .collect(Collectors.joining());
        }

        @InitBinder
        void read(WebDataBinder binder) {
            steps.add("read " + running());
        }

        @GetMapping("/api/steps")
        Callable<String> later(@RequestParam int number) {
            steps.add("run " + running());
            return () -> "later";
        }

        @GetMapping("/api/fail/{how}")
        String fail(@PathVariable String how) throws IOException {
            switch (how) {
                case "status" -> throw new ResponseStatusException(HttpStatus.CONFLICT);
                case "handled" -> throw new NoSuchElementException();
                case "server" -> throw new ResponseStatusException(HttpStatus.BAD_GATEWAY);
                default -> throw new IOException("on purpose");
            }
        }

        @ExceptionHandler
        ResponseEntity<String> notFound(NoSuchElementException e) {
            return ResponseEntity.notFound().build();
        }

        @GetMapping("/api/view")
        ModelAndView view() {
            View view = (model, request, response) -> response.getWriter().write("written " + running());
            return new ModelAndView(view);
        }
    }

    private static long count(ManagedExecutor pool, Outcome outcome) {
        return pool.snapshot().tasks().count(outcome);
    }

    @Test
    void theMostSpecificPatternChoosesThePool() {
        runner.run(context -> {
            MockMvc client = client(context);

            client.perform(get("/api/orders")).andExpect(content().string("api:Pages.running"));
            client.perform(get(URI.create("/%61pi;v=1/reports/100%25")))
                    .andExpect(content().string("reports:Pages.running"));
            client.perform(get("/shop/api/orders").contextPath("/shop"))
                    .andExpect(content().string("api:Pages.running"));
            client.perform(get("/other")).andExpect(content().string(""));
        });
    }

    @Test
    void thePermitCoversOnlyTheControllersMethod() {
        runner.run(context -> {
            MockMvc client = client(context);

            var started = client.perform(get("/api/steps?number=1")).andReturn();
            client.perform(asyncDispatch(started)).andExpect(content().string("later"));
            client.perform(get("/api/steps?number=x")).andExpect(status().isBadRequest());
            client.perform(get("/api/view")).andExpect(content().string("written "));

            assertThat(context.getBean(Pages.class).steps).containsExactly("read ", "run api:Pages.later", "read ");
            assertThat(pool(context, "api").snapshot().tasks().submitted()).isEqualTo(2);
        });
    }

    @Test
    void anExceptionIsAFailureUnlessItsAnswerIsA4xx() {
        runner.run(context -> {
            MockMvc client = client(context);
            ManagedExecutor api = pool(context, "api");

            client.perform(get("/api/fail/status")).andExpect(status().isConflict());
            client.perform(get("/api/fail/handled")).andExpect(status().isNotFound());
            assertThat(count(api, Outcome.SUCCEEDED)).isEqualTo(2);

            client.perform(get("/api/fail/server")).andExpect(status().isBadGateway());
            assertThatThrownBy(() -> client.perform(get("/api/fail/unhandled"))).hasMessage("on purpose");
            assertThat(count(api, Outcome.FAILED)).isEqualTo(2);

            MockMvc withoutFilters = MockMvcBuilders.webAppContextSetup(context).build();
            withoutFilters.perform(get("/api/fail/status"));
            withoutFilters.perform(get("/api/fail/server"));
            assertThat(List.of(count(api, Outcome.SUCCEEDED), count(api, Outcome.FAILED)))
                    .containsOnly(3L);
        });
    }

    @EnableWebMvc
    static class OwnMvc {}

    @Test
    void itWorksWithEnableWebMvc() {
        runner.withUserConfiguration(OwnMvc.class)
                .run(context -> client(context)
                        .perform(get("/api/orders"))
                        .andExpect(content().string("api:Pages.running")));
    }

    private static WebMvcRegistrations registering(RequestMappingHandlerAdapter adapter) {
        return new WebMvcRegistrations() {
            @Override
            public RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
                return adapter;
            }
        };
    }

    static class Signing extends RequestMappingHandlerAdapter {
        private final String signature;

        private Signing(String signature) {
            this.signature = signature;
        }

        @Override
        protected ServletInvocableHandlerMethod createInvocableHandlerMethod(HandlerMethod method) {
            return new ServletInvocableHandlerMethod(method) {
                @Override
                protected Object doInvoke(Object... arguments) throws Exception {
                    return super.doInvoke(arguments) + signature;
                }
            };
        }
    }

    @Test
    void anApplicationKeepsItsOwnAdapterAndInvocation() {
        runner.withBean(WebMvcRegistrations.class, () -> registering(new Signing(", signed")))
                .run(context -> {
                    assertThat(context).hasSingleBean(Signing.class);
                    client(context)
                            .perform(get("/api/orders"))
                            .andExpect(content().string("api:Pages.running, signed"));
                });
    }

    static final class FinalAdapter extends RequestMappingHandlerAdapter {}

    @Test
    void aFinalAdapterStopsStartUpOnlyIfRequestsAreLimited() {
        runner.withBean(WebMvcRegistrations.class, () -> registering(new FinalAdapter()))
                .run(context -> assertThat(context).getFailure().hasMessageContaining("FinalAdapter, so neither"));
        withMvc("api.max-size=1")
                .withBean(WebMvcRegistrations.class, () -> registering(new FinalAdapter()))
                .run(context -> assertThat(context).hasSingleBean(FinalAdapter.class));
    }

    @RestController
    static class Mailer {
        private final ExecutorRegistry registry;

        Mailer(ExecutorRegistry registry) {
            this.registry = registry;
        }

        @GetMapping("/mail")
        void send() {
            registry.find("mail").orElseThrow().execute(() -> {});
        }
    }

    @Test
    void theTasksOfARequestAreItsUsersOnceAPoolIsFairByUser() {
        withMvc("mail.paused=true").withBean(Mailer.class).run(context -> {
            ManagedExecutor mail = pool(context, "mail");
            MockMvc client = client(context);

            client.perform(get("/mail").principal(() -> "too early"));
            mail.reconfigure(settings -> settings.fairBy("user"));
            client.perform(get("/mail").principal(() -> "ada"));
            client.perform(get("/mail"));

            assertThat(mail.diagnose().groups())
                    .extracting(Diagnosis.Group::key)
                    .containsExactlyInAnyOrder("ada", null);
            mail.reconfigure(settings -> settings.paused(false));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /a/**      | a/**       | pool 'first' also takes /a/**
            /a/{id}    | /a/{name}  | pool 'first' also takes /a/{name}
            /a/**      | /b/{id     | /b/{id is not a path pattern
            """)
    void aBadPatternStopsStartUp(String first, String second, String cause) {
        withMvc("first.max-size=1", "first.requests=" + first, "second.max-size=1", "second.requests=" + second)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("weir.pools.second.requests")
                        .hasMessageContaining(cause));
    }

    @Test
    void onWebFluxTheKeyStopsStartUp() {
        new ReactiveWebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
                .withPropertyValues("weir.pools.api.max-size=1", "weir.pools.api.requests=/**")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("would block the event loop"));
    }
}
