package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/** Sources that come late, or cannot list their keys. */
class PropertySourcesTest {

    private static ApplicationContextRunner withLate(Map<String, Object> late, String... early) {
        return withWeir(early)
                .withBean(
                        BeanFactoryPostProcessor.class,
                        () -> beans -> beans.getBean(ConfigurableEnvironment.class)
                                .getPropertySources()
                                .addFirst(new MapPropertySource("late", late)));
    }

    private static PropertySource<?> unlisted(Map<String, Object> values) {
        return new PropertySource<>("vault", new Object()) {
            @Override
            public Object getProperty(String name) {
                return values.get(name);
            }
        };
    }

    @Test
    void aLateSourceSetsAPoolsKeysAndFillsItsPlaceholders() {
        withLate(
                        Map.of("weir.pools.a.max-size", "64", "capacity", "7", "weir.shutdown-timeout", "3s"),
                        "pools.a.max-size=2",
                        "pools.a.queue-capacity=${capacity}")
                .run(context -> {
                    assertThat(pool(context, "a").settings().maxSize()).isEqualTo(64);
                    assertThat(context.getBean(ExecutorRegistry.class)
                                    .configured("a")
                                    .queueCapacity())
                            .isEqualTo(7);
                    assertThat(context.getBean(WeirSettings.class).properties().shutdownTimeout())
                            .hasSeconds(3);
                });
    }

    @Test
    void aLateSourceDoesNotRenameAPool() {
        withLate(Map.of("weir.pools.mail-import.max-size", "64"))
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addLast(Sources.variables("WEIR_POOLS_MAILIMPORT_MAXSIZE=2")))
                .run(context -> {
                    assertThat(pool(context, "mailimport").name()).isEqualTo("mailimport");
                    assertThat(pool(context, "mailimport").settings().maxSize()).isEqualTo(64);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "weir.pools.b.max-size, 4, added after the beans were defined",
        "weir.pools.a.type, scheduled, added after the beans were defined",
        "weir.enabled, false, added after the beans were defined",
        "weir.pools.a.max-sise, 4, unknown key"
    })
    void whatALateSourceCannotHaveStopsStartUp(String key, String value, String problem) {
        withLate(Map.of(key, value), "pools.a.max-size=2")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(InvalidConfigurationPropertyValueException.class)
                        .hasMessageContainingAll(problem, "Property " + key, "\"late\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mailImport", "mail-import"})
    void aSourceThatCannotListItsKeysIsAskedForThem(String spelling) {
        WeirSettings settings = Sources.read(
                unlisted(Map.of(
                        "weir.pools." + spelling + ".max-size",
                        64,
                        "weir.defaults.queue-capacity",
                        "7",
                        "weir.pools." + spelling + ".task-decorators[0]",
                        "audit")),
                Sources.yaml("weir.pools.mailImport:"));

        assertThat(settings.pools()).singleElement().satisfies(pool -> {
            assertThat(pool.settings().maxSize()).isEqualTo(64);
            assertThat(pool.settings().queueCapacity()).isEqualTo(7);
            assertThat(pool.taskDecorators()).containsExactly("audit");
        });
    }

    @Test
    void suchASourceKeepsItsPrecedenceAndIsNamedInAnError() {
        PropertySource<?> vault = unlisted(Map.of("weir.pools.a.keep-alive", "60"));
        PropertySource<?> file = Sources.yaml("weir.pools.a.keep-alive: 5s");

        assertThat(Sources.read(file, vault).pools().get(0).settings().keepAlive())
                .hasSeconds(5);
        assertThatExceptionOfType(InvalidConfigurationPropertyValueException.class)
                .isThrownBy(() -> Sources.read(vault, file))
                .withMessageContainingAll("needs a unit", "Property weir.pools.a.keep-alive", "value '60'", "vault");
    }
}
