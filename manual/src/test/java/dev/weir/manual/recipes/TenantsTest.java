package dev.weir.manual.recipes;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.manual.fixtures.TenantsFixture;
import dev.weir.manual.fixtures.TenantsFixture.Report;
import jakarta.servlet.Filter;
import java.security.Principal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class TenantsTest {

    private static final Recipe RECIPE = new Recipe("tenants.md");

    private final Gate renderer = new Gate();
    private final ApplicationContextRunner application = RECIPE.application("mdc:tenant", "TenantFilter", "Reports");

    @RestController
    record Renderer(Gate gate) {
        @GetMapping("/api/report")
        String report(Principal user) {
            if (user.getName().equals("busy")) {
                gate.pass();
            }
            return "after " + gate.arrivals();
        }
    }

    @Test
    void anotherUsersRequestStartsAtOnceAndTheBusyOneGetsA429() {
        RECIPE.webApplication("requests")
                .withPropertyValues("weir.pools.api.queue-capacity=5")
                .withBean(Renderer.class, () -> new Renderer(renderer))
                .run(context -> {
                    MockMvcTester mvc = MockMvcTester.from(context);
                    for (int i = 1; i <= 10; i++) {
                        new Thread(() -> get(mvc, "busy")).start();
                        renderer.awaitArrivals(Math.min(i, 6));
                    }
                    Gate.await(
                            () -> Recipe.pool(context, "api").snapshot().queue().size() == 4);

                    assertThat(get(mvc, "busy")).hasStatus(429);
                    assertThat(get(mvc, "quiet")).hasBodyTextEqualTo("after 6");
                    renderer.open();
                });
    }

    @Test
    void inAPlainPoolTheOtherTenantIsRefused() {
        application.withPropertyValues("weir.pools.reports.fair-by=none").run(context -> {
            assertThat(flood(context)).isEqualTo(492);

            assertThat(request(context, "quiet", () -> "done")).isFalse();
            renderer.open();
        });
    }

    @Test
    void theOtherTenantStartsAtOnce() {
        application.run(context -> {
            assertThat(flood(context)).isEqualTo(694);
            CompletableFuture<Integer> startedBefore = new CompletableFuture<>();

            assertThat(request(context, "quiet", () -> "" + startedBefore.complete(renderer.arrivals())))
                    .isTrue();

            assertThat(startedBefore.get(30, SECONDS)).isEqualTo(6);
            renderer.open();
        });
    }

    @Test
    void soDoesATenantThatIsNamedInCode() {
        application.run(context -> {
            flood(context);

            Future<?> report = (Future<?>) RECIPE.run("pool.group", fixture -> {
                fixture.pool = Recipe.pool(context, "reports");
                ((TenantsFixture) fixture).tenantId = "quiet";
                ((TenantsFixture) fixture).report = () -> "after " + renderer.arrivals();
            });

            assertThat(report.get(30, SECONDS)).isEqualTo("after 6");
            renderer.open();
        });
    }

    private static MvcTestResult get(MockMvcTester mvc, String user) {
        return mvc.get().uri("/api/report").principal(() -> user).exchange();
    }

    /** Returns how many of one tenant's 1,500 reports were refused. */
    private int flood(ApplicationContext context) throws Exception {
        int refused = 0;
        for (int i = 1; i <= 1500; i++) {
            boolean accepted = request(context, "busy", () -> {
                renderer.pass();
                return "done";
            });
            refused += accepted ? 0 : 1;
            if (i == 6) {
                renderer.awaitArrivals(6);
            }
        }
        return refused;
    }

    /** Returns whether the report was accepted. */
    private static boolean request(ApplicationContext context, String tenant, Report report) throws Exception {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.setUserPrincipal(() -> tenant);
        try {
            context.getBean(Filter.class)
                    .doFilter(
                            request,
                            new MockHttpServletResponse(),
                            (in, out) -> Recipe.call(context.getBean("Reports"), "render", report));
            return true;
        } catch (RejectedExecutionException refused) {
            return false;
        }
    }
}
