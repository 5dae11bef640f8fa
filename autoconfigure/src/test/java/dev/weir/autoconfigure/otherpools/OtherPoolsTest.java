package dev.weir.autoconfigure.otherpools;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.INTEGER;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.springframework.boot.WebApplicationType.REACTIVE;
import static org.springframework.boot.WebApplicationType.SERVLET;

import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.WebApp;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.coyote.AbstractProtocol;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.jetty.JettyWebServer;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

@ExtendWith(OutputCaptureExtension.class)
class OtherPoolsTest {

    private static final String POOLS = "/actuator/executors/";

    private static WebApp app;

    static class Pools {

        @Bean
        ExecutorService jdk() {
            return new ThreadPoolExecutor(2, 4, 60, SECONDS, new ArrayBlockingQueue<>(5));
        }

        @Bean
        Executor spring() {
            var pool = new ThreadPoolTaskExecutor();
            pool.setCorePoolSize(2);
            pool.setMaxPoolSize(4);
            pool.setQueueCapacity(5);
            return pool;
        }

        @Bean
        ExecutorService cached() {
            return Executors.newCachedThreadPool();
        }

        @Bean
        ExecutorService timers() {
            return Executors.newScheduledThreadPool(1);
        }

        @Bean
        ThreadPoolTaskScheduler scheduler() {
            return new ThreadPoolTaskScheduler();
        }

        @Bean
        ExecutorService hidden() {
            return Executors.newSingleThreadExecutor();
        }

        @Bean
        @Lazy
        ThreadPoolExecutor unused() {
            throw new AssertionError("Looking for pools must not create one");
        }
    }

    @BeforeAll
    static void start() {
        app = new WebApp(SERVLET, List.of(Pools.class), WebApp.WRITABLE);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @AfterEach
    void undoChanges() {
        app.delete(POOLS + "jdk");
        app.delete(POOLS + "spring");
    }

    @Test
    void listsThePoolsThatHavePublicMethodsAndLeavesTheBeansAsTheyAre() {
        assertThat(app.get("/actuator/executors").at("executors"))
                .asInstanceOf(MAP)
                .containsOnlyKeys("jdk", "spring", "cached", "timers", "scheduler", "tomcat");
        assertThat(app.context().getBean("jdk")).isExactlyInstanceOf(ThreadPoolExecutor.class);
        assertThat(app.context().getBean("spring")).isExactlyInstanceOf(ThreadPoolTaskExecutor.class);
        assertThat(app.context().getBean(MeterRegistry.class).getMeters())
                .noneMatch(meter -> meter.getId().getName().startsWith("weir."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "spring"})
    void showsWhatAPoolTells(String name) {
        try (var unused = new Blockage(app.context().getBean(name, Executor.class), 2, 3)) {
            var pool = app.get(POOLS + name);

            assertThat(pool.at("threads")).isEqualTo(Map.of("size", 2, "active", 2, "largest", 2));
            assertThat(pool.at("queue")).isEqualTo(Map.of("size", 3, "remaining", 2));
            assertThat(pool.at("changeable")).isEqualTo(List.of("coreSize", "maxSize", "keepAlive"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "spring"})
    void resizesInEitherDirectionAndGoesBack(String name, CapturedOutput log) {
        Object original = app.get(POOLS + name).at("settings");

        assertThat(app.post(POOLS + name, "{\"coreSize\": 10, \"maxSize\": 20}").at("after.coreSize"))
                .isEqualTo(10);
        assertThat(app.post(POOLS + name, "{\"coreSize\": 1, \"maxSize\": 1}").at("after.maxSize"))
                .isEqualTo(1);
        assertThat(app.get(POOLS + name).at("configured")).isEqualTo(Map.of("coreSize", 2, "maxSize", 4));

        assertThat(app.delete(POOLS + name).at("after")).isEqualTo(original);
        assertThat(app.get(POOLS + name).at("overridden")).isEqualTo(List.of());
        assertThat(log)
                .contains("Pool '" + name + "' changed by an anonymous caller: core-size 2 -> 10, max-size 4 -> 20");
    }

    @Test
    void springsOwnGettersFollowAChange() {
        app.post(POOLS + "spring", "{\"maxSize\": 9, \"keepAlive\": \"2m\"}");
        app.post(POOLS + "scheduler", "{\"coreSize\": 3}");

        var spring = app.context().getBean("spring", ThreadPoolTaskExecutor.class);
        assertThat(spring.getMaxPoolSize()).isEqualTo(9);
        assertThat(spring.getKeepAliveSeconds()).isEqualTo(120);
        var scheduler = app.context().getBean(ThreadPoolTaskScheduler.class);
        assertThat(scheduler.getScheduledThreadPoolExecutor().getCorePoolSize()).isEqualTo(3);
    }

    @Test
    void anUnboundedPoolCanBeBoundedAndSetFreeAgain() {
        assertThat(app.post(POOLS + "cached", "{\"maxSize\": 50}").at("after.maxSize"))
                .isEqualTo(50);
        assertThat(app.delete(POOLS + "cached").at("after.maxSize")).isEqualTo(Integer.MAX_VALUE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdk    | {"keepAlive": "5s", "coreSize": 5}     | coreSize      | at most max-size
            jdk    | {"maxSize": 1}                         | maxSize       | at least core-size
            jdk    | {"maxSize": 20000}                     | maxSize       | from 1 to 10000
            jdk    | {"maxSize": null}                      | maxSize       | max-size
            spring | {"maxSize": 8, "queueCapacity": 50}    | queueCapacity | can change only core-size, max-size, keep-alive
            spring | {"maxSize": 8, "keepAlive": "1500ms"}  | keepAlive     | whole seconds
            timers | {"maxSize": 8}                         | maxSize       | can change only core-size
            """)
    void aBadWriteNamesTheFieldAndChangesNothing(String name, String json, String field, String reason) {
        Object before = app.get(POOLS + name).at("settings");

        var response = app.post(POOLS + name, json);

        assertThat(response.status()).isEqualTo(400);
        assertThat(response.at("field")).isEqualTo(field);
        assertThat((String) response.at("message")).contains(reason);
        assertThat(app.get(POOLS + name).at("settings")).isEqualTo(before);
    }

    @Test
    void tomcatIsResizedAndKeepsServing() {
        app.post(POOLS + "tomcat", "{\"coreSize\": 3, \"maxSize\": 5}");

        var connector = ((TomcatWebServer) serverOf(app)).getTomcat().getConnector();
        assertThat(((AbstractProtocol<?>) connector.getProtocolHandler()).getMaxThreads())
                .isEqualTo(5);
        var tomcat = app.get(POOLS + "tomcat");
        assertThat(tomcat.at("settings.maxSize")).isEqualTo(5);
        assertThat(tomcat.at("threads.active")).asInstanceOf(INTEGER).isPositive();
    }

    @Test
    void jettyIsResizedAndASizeThatItRefusesUndoesTheRest() {
        try (var reactive = new WebApp(REACTIVE, List.of(), WebApp.WRITABLE)) {
            var pool = (QueuedThreadPool)
                    ((JettyWebServer) serverOf(reactive)).getServer().getThreadPool();

            reactive.post(POOLS + "jetty", "{\"coreSize\": 20, \"maxSize\": 90}");
            // Jetty needs more than one thread for its acceptor and selectors.
            var refusal = reactive.post(POOLS + "jetty", "{\"coreSize\": 1, \"maxSize\": 1}");

            assertThat(refusal.at("field")).isEqualTo("maxSize");
            assertThat(List.of(pool.getMinThreads(), pool.getMaxThreads())).containsExactly(20, 90);
        }
    }

    private static WebServer serverOf(WebApp app) {
        return ((WebServerApplicationContext) app.context()).getWebServer();
    }
}
