package dev.weir.autoconfigure.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class WeirHealthAutoConfigurationTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class, WeirHealthAutoConfiguration.class));

    @Test
    void aCalmPoolIsUpWithNothingToSay() {
        runner.withBean(
                        ManagedExecutor.class,
                        () -> ManagedExecutor.builder("orders").build())
                .run(context -> assertThat(
                                context.getBean(HealthIndicator.class).health())
                        .isEqualTo(Health.up().build()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            management.health.executors.enabled=false                                        | 0
            management.health.defaults.enabled=false                                         | 0
            management.health.defaults.enabled=off                                           | 0
            management.health.executors.enabled=No                                           | 0
            management.health.defaults.enabled=                                              | 1
            management.health.defaults.enabled=0 management.health.executors.enabled=on      | 1
            management.health.defaults.enabled=false management.health.executors.enabled=true | 1
            """)
    void obeysBootsSwitches(String properties, int indicators) {
        runner.withPropertyValues(properties.split(" "))
                .run(context ->
                        assertThat(context).getBeans(HealthIndicator.class).hasSize(indicators));
    }

    @Test
    void backsOffForTheApplicationsOwn() {
        HealthIndicator own = () -> Health.unknown().build();

        runner.withBean("executorsHealthIndicator", HealthIndicator.class, () -> own)
                .run(context ->
                        assertThat(context).getBean(HealthIndicator.class).isSameAs(own));
    }
}
