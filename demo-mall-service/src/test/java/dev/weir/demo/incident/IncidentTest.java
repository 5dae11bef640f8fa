package dev.weir.demo.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.PoolSettings;
import dev.weir.demo.MallTest;
import dev.weir.demo.incident.Report.State;
import dev.weir.demo.network.Remote;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

/** That incidents start, end and clean up. What they show takes real time, and is in {@code ShopInChromium}. */
class IncidentTest extends MallTest {

    @Autowired
    Incidents incidents;

    @Autowired
    @Qualifier("reports")
    ManagedExecutor reports;

    @AfterEach
    void stop() {
        http.delete().uri("/incident").exchange().expectStatus().isNoContent();
    }

    @Test
    void theFrontPageHasTheLinksAndAButtonForEachIncident() {
        String page = browse("/", 200);

        assertThat(page).contains("href=\"/products/1\"", "href=\"/orders\"", "href=\"/actuator/executors\"");
        for (String name :
                List.of("noisy-tenant", "moving-knee", "overload", "slow-lookup", "failing-lookup", "hanging-tenant")) {
            assertThat(page).contains("data-incident=\"" + name + "\"");
        }
    }

    @Test
    void fairSharingAndSelfSizingTakeUnderAMinuteTogether() {
        assertThat(incidents.all().subList(0, 2)).hasExactlyElementsOfTypes(NoisyTenant.class, MovingKnee.class);
        assertThat(incidents.all().stream()
                        .limit(2)
                        .mapToLong(incidents::secondsOf)
                        .sum())
                .isLessThan(60);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"noisy-tenant", "moving-knee", "overload", "slow-lookup", "failing-lookup", "hanging-tenant"})
    void endsByItselfAndLeavesItsPoolAsItWas(String name) throws InterruptedException {
        Incidents brief = new Incidents(incidents.all(), 0.01);
        ManagedExecutor pool = incidents.all().stream()
                .filter(incident -> incident.description().name().equals(name))
                .findFirst()
                .orElseThrow()
                .pool();
        PoolSettings settings = pool.settings();
        long submitted = pool.snapshot().tasks().submitted();

        brief.start(name);
        await().until(() -> brief.report().orElseThrow().state() == State.FINISHED);

        assertThat(brief.report().orElseThrow().steps())
                .allMatch(step -> !step.rows().isEmpty());
        await().until(() -> pool.snapshot().tasks().submitted() > submitted && pool.isQuiet());
        assertThat(pool.settings()).isEqualTo(settings);
    }

    @Test
    void startingAnotherUndoesTheRunningOneFirst() throws InterruptedException {
        Incident changesAtOnce = new Incident() {
            @Override
            public Description description() {
                return new Description("pause", "", "", "");
            }

            @Override
            public ManagedExecutor pool() {
                return reports;
            }

            @Override
            public Plan plan() {
                Plan.Step step = new Plan.Step("", 3600, Map.of(), () -> reports.reconfigure(s -> s.paused(true)));
                return new Plan(List.of(), List.of(step), List.of(), () -> reports.reconfigure(s -> s.paused(false)));
            }
        };
        Incidents two = new Incidents(List.of(changesAtOnce, incidents.all().get(1)), 1);
        two.start("pause");
        await().until(() -> reports.settings().paused());

        two.start("moving-knee");
        boolean pausedAfterwards = reports.settings().paused();
        two.close();

        assertThat(pausedAfterwards).isFalse();
        assertThat(two.report().orElseThrow().state()).isEqualTo(State.STOPPED);
        assertThatThrownBy(() -> two.start("pause")).hasMessageContaining("shutting down");
    }

    @ParameterizedTest
    @CsvSource({"3, PROMOTION", "4, IMAGES"})
    void aVisitorsDelayOutlastsAnIncident(int incident, Remote remote) {
        Plan plan = incidents.all().get(incident).plan();
        String address = "/actuator/network/" + remote.label();

        post(address, "{\"delay\": \"70ms\"}").expectStatus().isNoContent();
        plan.steps().forEach(step -> step.change().run());
        plan.restore().run();
        assertThat(network.delayOf(remote)).hasMillis(70);

        plan.steps().get(1).change().run();
        post(address, "{\"delay\": \"80ms\"}").expectStatus().isNoContent();
        assertThat(network.delayOf(remote)).hasMillis(80);
        plan.restore().run();
        assertThat(network.delayOf(remote)).hasMillis(80);

        http.delete().uri(address).exchange().expectStatus().isNoContent();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void aVisitorsFairByOutlastsAnIncidentWheneverSheSetsItAndWheneverItStops(int incident) {
        int steps = incidents.all().get(incident).plan().steps().size();
        try {
            for (int stopsAfter = 0; stopsAfter < steps; stopsAfter++) {
                for (int setsDuring = -1; setsDuring <= stopsAfter; setsDuring++) {
                    reports.reconfigure(settings -> settings.fairBy("user"));
                    Plan plan = incidents.all().get(incident).plan();
                    for (int step = 0; step <= stopsAfter; step++) {
                        plan.steps().get(step).change().run();
                        if (step == setsDuring) {
                            reports.reconfigure(settings -> settings.fairBy("task-name"));
                        }
                    }
                    plan.restore().run();

                    assertThat(reports.settings().fairBy())
                            .as("set in step %d, stopped after step %d", setsDuring, stopsAfter)
                            .isEqualTo(setsDuring < 0 ? "user" : "task-name");
                }
            }
        } finally {
            reports.reconfigure(settings -> settings.fairBy("mdc:tenant"));
        }
    }

    @Test
    void isStartedAndStoppedOverHttp() {
        post("/incident", "{\"name\": \"noisy-tenant\"}").expectStatus().isAccepted();
        get("/incident").expectBody().json("{\"pool\": \"reports\", \"state\": \"RUNNING\"}");

        stop();

        get("/incident").expectBody().json("{\"state\": \"STOPPED\"}");
    }

    @Test
    void anUnknownNameIsRefusedWithTheNames() {
        expectProblem(
                post("/incident", "{\"name\": \"fire\"}"), 400, "Choose from: noisy-tenant, moving-knee, overload");
        expectProblem(post("/incident", "{}"), 400, "name must not be blank");
    }

    @Test
    void aFormCannotStartOne() {
        ResponseSpec response = http.post()
                .uri("/incident")
                .contentType(MediaType.TEXT_PLAIN)
                .body("{\"name\": \"overload\"}")
                .exchange();

        expectProblem(response, 415, "text/plain");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 11, Double.NaN})
    void theTimeScaleIsBounded(double scale) {
        assertThatThrownBy(() -> new Incidents(List.of(), scale)).hasMessageContaining("from 0.01 to 10");
    }
}
