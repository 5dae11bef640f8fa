package dev.weir.autoconfigure.beans;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.PoolType;
import dev.weir.autoconfigure.Applications;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.MapPropertySource;

class PoolCustomizerTest {

    @Configuration(proxyBeanMethods = false)
    static class Customizers {
        @Bean
        @Order(2)
        PoolCustomizer last() {
            return (name, builder) -> builder.threadNamePrefix("shop-" + name + "-");
        }

        @Bean
        @Order(1)
        PoolCustomizer first() {
            return (name, builder) -> builder.threadNamePrefix("first-").maxSize(2);
        }
    }

    @Test
    void customizersSeeEachPoolInTheirOrderAndCountAsItsConfiguration() {
        withWeir("pools.a.max-size=8", "pools.b.max-size=8")
                .withUserConfiguration(Customizers.class)
                .run(context -> {
                    ExecutorRegistry registry = context.getBean(ExecutorRegistry.class);

                    assertThat(pool(context, "a")
                                    .supplyAsync(Applications::threadName)
                                    .get())
                            .startsWith("shop-a-");
                    assertThat(pool(context, "b").settings().coreSize()).isEqualTo(2);
                    assertThat(registry.overridden("b")).isEmpty();
                    assertThat(registry.reset("b", "ann").after().maxSize()).isEqualTo(2);
                });
    }

    @Test
    void aRefreshChangesOnlyWhatNoCustomizerHas() {
        withWeir("pools.a.max-size=8").withUserConfiguration(Customizers.class).run(context -> {
            for (int capacity : new int[] {5, 6}) {
                context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource(
                                "server",
                                Map.of("weir.pools.a.max-size", 16, "weir.pools.a.queue-capacity", capacity)));
                context.publishEvent(new EnvironmentChangeEvent(context, Set.of()));

                assertThat(pool(context, "a").settings().queueCapacity()).isEqualTo(capacity);
                assertThat(pool(context, "a").settings().maxSize()).isEqualTo(2);
                assertThat(context.getBean(ExecutorRegistry.class).overridden("a"))
                        .isEmpty();
            }
        });
    }

    @Test
    void aCustomizerCannotChangeTheClassOfTheBean() {
        withWeir("pools.a.type=scheduled")
                .withBean(PoolCustomizer.class, () -> (name, builder) -> builder.type(PoolType.STANDARD))
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("cannot follow a type that a PoolCustomizer sets"));
    }
}
