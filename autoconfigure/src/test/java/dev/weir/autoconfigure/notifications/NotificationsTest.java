package dev.weir.autoconfigure.notifications;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.notifications.MockService.SECRET;
import static dev.weir.autoconfigure.notifications.MockService.TOKEN;
import static dev.weir.autoconfigure.notifications.MockService.answer;
import static dev.weir.autoconfigure.notifications.MockService.silence;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSetting;
import dev.weir.autoconfigure.Applications;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.WebApp;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.MapPropertySource;

/** From a real pool to a mock service. */
@ExtendWith(OutputCaptureExtension.class)
class NotificationsTest {

    private static final Pacing FAST =
            new Pacing(ofMillis(1), ofMillis(1), ofMillis(1), ofMillis(2), ofMinutes(1), ofMillis(50));

    /** Nothing is due before the application closes. */
    private static final Pacing SLOW =
            new Pacing(ofMinutes(9), ofMinutes(9), ofMinutes(9), ofMinutes(9), ofMinutes(1), ofSeconds(20));

    @AutoClose
    private final MockService slack = new MockService(ChannelType.SLACK);

    @AutoClose
    private final MockService dingTalk = new MockService(ChannelType.DINGTALK);

    @AutoClose
    private final MockService webhook = new MockService(ChannelType.WEBHOOK);

    NotificationsTest() throws IOException {}

    static class FastWithAnotherPool {

        @Bean
        Pacing pacing() {
            return FAST;
        }

        @Bean
        ThreadPoolExecutor legacy() {
            return new ThreadPoolExecutor(1, 1, 1, SECONDS, new LinkedBlockingQueue<>());
        }
    }

    @Test
    void aFindingIsSentWhenItIsRaisedAndWhenItClears() {
        application(FAST, slack.properties("ops")).run(context -> {
            ManagedExecutor orders = Applications.pool(context, "orders");
            try (var unused = new Blockage(orders, 1, 0)) {
                Finding finding = saturate(orders);

                assertThat(slack.awaitText())
                        .containsSubsequence(
                                "Weir: shop on shop-1",
                                "Pool 'orders' raised saturated",
                                "Evidence: ",
                                finding.advice());
            }
            orders.shutdown();

            assertThat(slack.awaitText()).contains("Pool 'orders' cleared saturated");
        });
    }

    @Test
    void aFindingFromBeforeAPoolWasRegisteredIsSent() {
        application(FAST, slack.properties("ops")).run(context -> {
            ManagedExecutor late =
                    ManagedExecutor.builder("late").maxSize(1).queueCapacity(0).build();
            try (var unused = new Blockage(late, 1, 0)) {
                saturate(late);
                context.getBean(ExecutorRegistry.class).register(late);

                assertThat(slack.awaitText()).contains("Pool 'late' raised saturated");
            }
        });
    }

    @Test
    void aChannelGetsOnlyThePoolsAndKindsThatItChose(CapturedOutput output) throws InterruptedException {
        application(SLOW, slack.properties("pager"))
                .withPropertyValues(dingTalk.properties("chat"))
                .withPropertyValues(
                        "weir.pools.bulk-mail.max-size=1",
                        "weir.notifications.pager.kinds=stalled, starvation",
                        "weir.notifications.chat.kinds=changed",
                        "weir.notifications.chat.pools=bulkMail, odrers")
                .run(context -> {
                    ManagedExecutor orders = Applications.pool(context, "orders");
                    try (var unused = new Blockage(orders, 1, 0)) {
                        saturate(orders);
                    }
                    resize(context, 2);
                    context.getBean(ExecutorRegistry.class)
                            .change("bulk-mail", Map.of(PoolSetting.MAX_SIZE, 3), "operator");
                });

        assertThat(slack.requests()).isEmpty();
        assertThat(dingTalk.awaitText()).contains("Pool 'bulk-mail' changed").doesNotContain("orders");
        assertThat(output)
                .containsOnlyOnce("lists the pool")
                .contains("'odrers', which is not among [bulk-mail, orders]");
    }

    @Test
    void aSilentChannelHoldsUpNoChangeNoTaskNoOtherChannelAndNoShutdown(CapturedOutput output) {
        dingTalk.next(silence());
        application(FAST, slack.properties("ops"))
                .withPropertyValues(dingTalk.properties("dead"))
                .run(context -> {
                    resize(context, 2);
                    eventually(() -> dingTalk.requests().size() == 1);
                    assertThat(slack.awaitText()).contains("max-size 1 -> 2");

                    resize(context, 3);

                    assertThat(slack.awaitText()).contains("max-size 2 -> 3");
                    assertThat(Applications.pool(context, "orders").supplyAsync(() -> "ran"))
                            .succeedsWithin(ofSeconds(20));
                    assertThat(dingTalk.requests()).hasSize(1);
                });

        assertThat(output).contains("Channel 'dead' closed, and dropped 2 event(s)");
        eventually(() -> channelThreads().isEmpty());
    }

    @Test
    void aFailingChannelGivesUpLogsNoCredentialAndRecovers(CapturedOutput output) {
        for (int i = 0; i < Outbox.ATTEMPTS; i++) {
            dingTalk.next(answer(200, "{\"errcode\":-1,\"errmsg\":\"" + dingTalk.url() + SECRET + "\"}"));
        }
        application(FAST, dingTalk.properties("ops")).run(context -> {
            resize(context, 2);
            eventually(() -> output.getAll().contains("Channel 'ops' dropped 1 event(s): HTTP 200, errcode -1"));
            resize(context, 3);

            assertThat(dingTalk.awaitText()).contains("max-size 2 -> 3", "1 earlier event(s) could not be delivered");
            assertThat(dingTalk.requests()).hasSize(Outbox.ATTEMPTS + 1);
        });

        assertThat(output).doesNotContain(TOKEN, SECRET);
    }

    @Test
    void whatWaitsAtShutdownGoesOutAsOneSummary() throws InterruptedException {
        application(SLOW, slack.properties("ops"))
                .run(context -> IntStream.rangeClosed(2, 21).forEach(size -> resize(context, size)));

        assertThat(slack.requests()).hasSize(1);
        assertThat(slack.awaitText())
                .containsSubsequence("20 events in 1 pool", "20 -> 21", "Also changed (17): orders");
    }

    @Test
    void aDisabledChannelHasNoThreadAndSendsNothing() {
        eventually(() -> channelThreads().isEmpty());
        application(SLOW, slack.properties("ops"))
                .withPropertyValues("weir.notifications.ops.enabled=false")
                .run(context -> {
                    resize(context, 2);
                    assertThat(channelThreads()).isEmpty();
                });

        assertThat(slack.requests()).isEmpty();
    }

    @Test
    void aRefreshAsksForARestartAndItsUrlIsHiddenToo(CapturedOutput output) {
        application(SLOW, slack.properties("ops")).run(context -> {
            String key = "weir.notifications.ops.url";
            var refreshed = new MapPropertySource("refreshed", Map.of(key, "${NEXT}", "NEXT", dingTalk.url()));
            context.getEnvironment().getPropertySources().addFirst(refreshed);

            context.publishEvent(new EnvironmentChangeEvent(Set.of(key)));

            assertThat(output).contains("weir.notifications need a restart");
            assertThat(context.getBean(Credentials.class).areIn("NEXT", dingTalk.url()))
                    .isTrue();
        });
    }

    @Test
    void changesAtTheEndpointAreSentAndTheActuatorShowsNoCredential(CapturedOutput output) throws Exception {
        try (var app = new WebApp(
                WebApplicationType.SERVLET,
                List.of(FastWithAnotherPool.class),
                WebApp.WRITABLE,
                "management.endpoint.env.show-values=always",
                "management.endpoint.configprops.show-values=always",
                "weir.pools.orders.max-size=1",
                "weir.notifications.ops.type=dingtalk",
                "weir.notifications.ops.url=" + dingTalk.url().replace(TOKEN, "${ROBOT_TOKEN}"),
                "weir.notifications.ops.secret=" + SECRET,
                "weir.notifications.ops.dashboard=https://shop-1.invalid/actuator/executors",
                "weir.notifications.hook.type=webhook",
                "weir.notifications.hook.url=" + webhook.url(),
                "weir.notifications.hook.headers.Authorization=Bearer ${HOOK_KEY}",
                "weir.notifications.hook.headers.X-Key-Type=K3Y",
                "HOOK_KEY=${VAULT_KEY}",
                "VAULT_KEY=K3Y-5d0a4c57",
                "HOSTNAME=shop-1",
                "ROBOT_TOKEN=" + TOKEN,
                "launch.command=java -jar shop.jar --secret=" + SECRET)) {
            app.post("/actuator/executors/orders", "{\"maxSize\": 4}");
            assertThat(dingTalk.awaitText())
                    .contains(
                            ":" + URI.create(app.url("")).getPort(),
                            "Pool 'orders' changed by an anonymous caller",
                            "max-size 1 -> 4",
                            "https://shop-1.invalid/actuator/executors#orders");
            eventually(() -> !webhook.headers().isEmpty());
            assertThat(webhook.headers().get(0).get("Authorization")).containsExactly("Bearer K3Y-5d0a4c57");
            app.post("/actuator/executors/legacy", "{\"maxSize\": 5}");
            assertThat(dingTalk.awaitText()).contains("Pool 'legacy' changed", "max-size 1 -> 5");

            assertThat(app.get("/actuator/env/weir.notifications.ops.type").at("property.value"))
                    .isEqualTo("dingtalk");
            for (String path : List.of(
                    "env",
                    "env/weir.notifications.ops.url",
                    "env/ROBOT_TOKEN",
                    "env/weir.notifications.hook.headers.X-Key-Type",
                    "configprops",
                    "executors",
                    "prometheus")) {
                WebApp.Response response = app.get("/actuator/" + path);
                assertThat(response.status()).as(path).isEqualTo(200);
                assertThat(response.body().contains(TOKEN)
                                || response.body().contains(SECRET)
                                || response.body().contains("K3Y"))
                        .as(path)
                        .isFalse();
            }
        }

        assertThat(output).doesNotContain(TOKEN, SECRET, "K3Y");
    }

    private static ApplicationContextRunner application(Pacing pacing, String[] channel) {
        return Applications.withWeir("pools.orders.max-size=1", "pools.orders.queue-capacity=0")
                .withConfiguration(AutoConfigurations.of(NotificationsAutoConfiguration.class))
                .withBean(Pacing.class, () -> pacing)
                .withPropertyValues("spring.application.name=shop", "HOSTNAME=shop-1")
                .withPropertyValues(channel);
    }

    private static Finding saturate(ManagedExecutor full) {
        eventually(() -> {
            assertThatThrownBy(() -> full.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
            return !full.snapshot().findings().isEmpty();
        });
        return full.snapshot().findings().get(0);
    }

    private static void resize(ApplicationContext context, int maxSize) {
        context.getBean(ExecutorRegistry.class).change("orders", Map.of(PoolSetting.MAX_SIZE, maxSize), "operator");
    }

    private static List<Thread> channelThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("weir-notifications-"))
                .toList();
    }
}
