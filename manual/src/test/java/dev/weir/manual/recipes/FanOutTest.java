package dev.weir.manual.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.manual.fixtures.FanOutFixture.Catalogue;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.web.context.WebApplicationContext;

/** A test that is not about the deadline lifts it, so that a slow machine cannot trip it. */
class FanOutTest {

    private static final Recipe RECIPE = new Recipe("fan-out.md");
    private static final String NO_DEADLINE = "weir.pools.pages.deadline=1m";
    private static final String WITHOUT_REVIEWS = "{\"name\":\"Kettle\",\"price\":30,\"reviews\":[]}";
    private static final Runnable AT_ONCE = () -> {};
    private static final Runnable FAILS = () -> {
        throw new IllegalStateException("The lookup is down");
    };

    private final Gate gate = new Gate();

    @Test
    void theLookupsRunAtTheSameTime() {
        Thread opener = new Thread(() -> {
            gate.awaitArrivals(3);
            gate.open();
        });
        application(gate::pass, gate::pass, gate::pass, NO_DEADLINE).run(context -> {
            opener.start();
            assertThat(get(context))
                    .hasStatusOk()
                    .hasBodyTextEqualTo("{\"name\":\"Kettle\",\"price\":30,\"reviews\":[\"Good\"]}");
        });
    }

    @Test
    void failedReviewsAreLeftOutAndCounted() {
        application(AT_ONCE, AT_ONCE, FAILS, NO_DEADLINE).run(context -> {
            assertThat(get(context)).hasStatusOk().hasBodyTextEqualTo(WITHOUT_REVIEWS);
            assertThat(pool(context).snapshot().tasks().failed()).isOne();
        });
    }

    @Test
    void slowReviewsAreLeftOut() {
        application(AT_ONCE, AT_ONCE, gate::pass, "weir.pools.pages.deadline=2s")
                .run(context -> {
                    assertThat(get(context)).hasStatusOk().hasBodyTextEqualTo(WITHOUT_REVIEWS);
                    gate.open();
                });
    }

    @Test
    void aFailedPriceDoesNotWaitForTheOthers() {
        application(gate::pass, FAILS, gate::pass, NO_DEADLINE).run(context -> {
            assertThat(get(context)).failure().hasRootCauseMessage("The lookup is down");
            gate.open();
        });
    }

    @Test
    void aHungLookupGivesA503AndTheQueuedOnesNeverStart() {
        application(gate::pass, gate::pass, gate::pass)
                .withPropertyValues("weir.pools.lookups.max-size=1")
                .run(context -> {
                    assertThat(get(context)).hasStatus(503);

                    Gate.await(() -> pool(context).snapshot().queue().size() == 0);
                    gate.open();
                    Gate.await(pool(context)::isQuiet);
                    assertThat(gate.arrivals()).isLessThanOrEqualTo(1);
                });
    }

    @Test
    void aFullPoolGivesA503AndStartsNoLookup() {
        application(FAILS, FAILS, FAILS, NO_DEADLINE, "weir.pools.lookups.queue-capacity=0")
                .run(context -> {
                    for (int i = 0; i < 32; i++) {
                        pool(context).execute(gate::pass);
                    }

                    assertThat(get(context)).hasStatus(503);
                    assertThat(pool(context).snapshot().tasks().submitted()).isEqualTo(33);
                    gate.open();
                });
    }

    private static WebApplicationContextRunner application(
            Runnable name, Runnable price, Runnable reviews, String... properties) {
        return RECIPE.webApplication("lookups", "ProductController")
                .withPropertyValues(properties)
                .withBean(Catalogue.class, () -> new Catalogue() {
                    @Override
                    public String name(long id) {
                        name.run();
                        return "Kettle";
                    }

                    @Override
                    public int price(long id) {
                        price.run();
                        return 30;
                    }

                    @Override
                    public List<String> reviews(long id) {
                        reviews.run();
                        return List.of("Good");
                    }
                });
    }

    private static MvcTestResult get(WebApplicationContext context) {
        return MockMvcTester.from(context).get().uri("/products/7").exchange();
    }

    private static ManagedExecutor pool(ApplicationContext context) {
        return Recipe.pool(context, "lookups");
    }
}
