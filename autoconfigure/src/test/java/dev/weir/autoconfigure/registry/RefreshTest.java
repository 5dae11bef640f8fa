package dev.weir.autoconfigure.registry;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static dev.weir.PoolSetting.QUEUE_CAPACITY;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.task.TaskDecorator;

@ExtendWith(OutputCaptureExtension.class)
class RefreshTest {

    private final Map<String, Object> configuration = new HashMap<>(Map.of(
            "weir.pools.a.core-size", "2",
            "weir.pools.a.max-size", "4",
            "weir.pools.a.queue-capacity", "${capacity}",
            "weir.pools.b.core-size", "1",
            "weir.pools.b.max-size", "4",
            "capacity", "10"));

    private final ApplicationContextRunner application = withWeir()
            .withInitializer(context -> context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("server", configuration)));

    @Test
    void appliesChangedKeysAndKeepsOtherTuning(CapturedOutput output) {
        application.run(context -> {
            ExecutorRegistry registry = context.getBean(ExecutorRegistry.class);
            registry.change("a", Map.of(MAX_SIZE, 30, QUEUE_CAPACITY, 30), "ann");

            refresh(context, Map.of("capacity", "20", "weir.defaults.run-timeout", "5s"));

            PoolSettings settings = pool(context, "a").settings();
            assertThat(settings.queueCapacity()).isEqualTo(20);
            assertThat(settings.maxSize()).isEqualTo(30);
            assertThat(pool(context, "b").settings().runTimeout()).hasSeconds(5);
            assertThat(registry.overridden("a")).containsExactly(MAX_SIZE);
            assertThat(output)
                    .contains(
                            "Pool 'a' changed by ann: max-size 4 -> 30, queue-capacity 10 -> 30",
                            "Pool 'a' changed by a configuration refresh: queue-capacity 30 -> 20, run-timeout none -> 5s");
        });
    }

    @Test
    void aResetReturnsToTheLatestConfiguration() {
        application.run(context -> {
            ExecutorRegistry registry = context.getBean(ExecutorRegistry.class);
            refresh(context, Map.of("weir.pools.a.max-size", "6"));
            registry.change("a", Map.of(CORE_SIZE, 20, MAX_SIZE, 20), "ann");

            assertThat(registry.reset("a", "ann").after().maxSize()).isEqualTo(6);
            assertThat(registry.overridden("a")).isEmpty();
        });
    }

    @Test
    void aRemovedKeyReturnsToItsDefault() {
        application.run(context -> {
            configuration.remove("weir.pools.a.queue-capacity");
            refresh(context, Map.of());

            assertThat(pool(context, "a").settings().queueCapacity()).isEqualTo(1000);
        });
    }

    @ParameterizedTest
    @CsvSource({"max-sise, 9, unknown key", "max-size, 0, must be from 1", "max-size, 2, must be at least core-size"})
    void aBadRefreshChangesNoPoolAndTheNextGoodOneCatchesUp(
            String key, String value, String message, CapturedOutput output) {
        application.run(context -> {
            ExecutorRegistry registry = context.getBean(ExecutorRegistry.class);
            registry.change("b", Map.of(CORE_SIZE, 3), "ann");

            refresh(context, Map.of("capacity", "20", "weir.pools.b." + key, value));

            assertThat(output).contains("no pool has changed", message);
            assertThat(pool(context, "a").settings().queueCapacity()).isEqualTo(10);
            assertThat(registry.configured("a").queueCapacity()).isEqualTo(10);

            configuration.remove("weir.pools.b." + key);
            refresh(context, Map.of("weir.pools.b.max-size", "4"));
            assertThat(pool(context, "a").settings().queueCapacity()).isEqualTo(20);
        });
    }

    @Test
    void saysWhatNeedsARestartAndAppliesTheRest(CapturedOutput output) {
        application.run(context -> {
            refresh(
                    context,
                    Map.of(
                            "weir.pools.a.thread-name-prefix", "new-",
                            "capacity", "20",
                            "weir.pools.b.type", "scheduled",
                            "weir.pools.b.max-size", "9",
                            "weir.pools.c.max-size", "1",
                            "weir.default-pool", "a"));

            assertThat(output)
                    .contains(
                            "need a restart: weir.pools.a.thread-name-prefix, weir.pools.b.type, weir.pools.c (new), weir.default-pool");
            assertThat(pool(context, "a").settings().queueCapacity()).isEqualTo(20);
            assertThat(pool(context, "b").settings().maxSize()).isEqualTo(4);
            ExecutorRegistry registry = context.getBean(ExecutorRegistry.class);
            assertThat(registry.overridden("a")).containsExactly(PoolSetting.THREAD_NAME_PREFIX);
            assertThat(registry.reset("a", "ann").after().threadNamePrefix()).isEqualTo("a-");
        });
    }

    @Test
    void saysThatHidingDetailsNeedsARestart(CapturedOutput output) {
        configuration.put("weir.endpoint.show-details", "true");
        application.run(context -> refresh(context, Map.of("weir.endpoint.show-details", "false")));

        assertThat(output).contains("need a restart: weir.endpoint.show-details");
    }

    @Test
    void saysThatTheContextKeysNeedARestart(CapturedOutput output) {
        application.run(context -> refresh(
                context, Map.of("weir.pools.a.propagate-context", "true", "weir.pools.a.task-decorators", "none")));

        assertThat(output).contains("need a restart: weir.pools.a.propagate-context, weir.pools.a.task-decorators");
    }

    @Test
    void aRemovedPoolKeepsRunning(CapturedOutput output) {
        application.run(context -> {
            configuration.keySet().removeIf(key -> key.startsWith("weir.pools.b"));
            refresh(context, Map.of());

            assertThat(output).contains("need a restart: weir.pools.b (removed)");
            assertThat(pool(context, "b").supplyAsync(() -> 1).get()).isOne();
        });
    }

    @Test
    void decoratorsSurvive() {
        var decorated = new AtomicInteger();
        application
                .withBean(TaskDecorator.class, () -> task -> {
                    decorated.incrementAndGet();
                    return task;
                })
                .run(context -> {
                    refresh(context, Map.of("weir.pools.a.max-size", "6"));
                    pool(context, "a").runAsync(() -> {}).get();

                    assertThat(decorated).hasValue(1);
                });
    }

    @Test
    void aCallersNameCannotForgeALogLine(CapturedOutput output) {
        application.run(
                context -> context.getBean(ExecutorRegistry.class).change("a", Map.of(MAX_SIZE, 5), "ann\nERROR"));

        assertThat(output).contains("changed by ann?ERROR");
    }

    private void refresh(ApplicationContext context, Map<String, String> changes) {
        configuration.putAll(changes);
        context.publishEvent(new EnvironmentChangeEvent(context, Set.copyOf(changes.keySet())));
    }
}
