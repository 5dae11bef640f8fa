package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Sources.read;
import static dev.weir.autoconfigure.properties.Sources.variables;
import static dev.weir.autoconfigure.properties.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

class RefusalTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {a: {core-pool-size: 4}}                | weir.pools.a.core-pool-size with value '4' is invalid: unknown key
            {a: {thread-factroy: x}}                | unknown key
            {a: {colour: red}}                      | take [type, threads, core-size
            {a: {keep-alive: 60}}                   | keep-alive is '60', but needs a unit
            {a: {core-size: 8, max-size: 4}}        | Pool 'a': core-size is 8, but must be from 0 to max-size, which is 4
            {a: {max-size: 10001}}                  | must be from 1 to 10000
            {a: {queue-capacity: 2147483647}}       | must be from 0 to 10000000
            {a: {queue-capacity: -1}}               | must be from 0 to 10000000
            {a: {queue-capacity: 1.000}}            | must be a whole number
            {a: {max-size: }}                       | must be a whole number
            {a: {max-size: [1, 2]}}                 | unknown key
            {a: {max-size: "${threads}"}}           | Could not resolve placeholder 'threads'
            {a: {max-size: 2, maxSize: 3}}          | weir.pools.a.max-size sets the same key
            {a: {type: work-stealing, core-size: 2}} | does not apply to a pool with type: work-stealing
            {a: {type: work-stealing, thread-factory: f}} | thread-factory does not apply
            {a: {stop-periodic-on-failure: true}}   | does not apply to a pool with type: standard
            {a: {rejection-handler: h, rejection-policy: block}} | remove one
            {a: {task-decorators: [audit, audit]}}  | names a bean twice
            {a: {propagate-context: always}}        | propagate-context is 'always', but must be true or false
            {a: {"task-decorators[1]": audit}}      | an earlier item of this list is missing
            {a: {task-decorators: [x, "${unset}"]}} | Could not resolve placeholder 'unset'
            {a.b: {max-size: 2}}                    | a pool's name is
            {"[a.b]": {max-size: 2}}                | a pool's name is
            {a/b: {max-size: 2}}                    | a pool's name is
            {a: {b: {max-size: 2}}}                 | a pool's name is
            {a: , max-size: 2}                      | unknown key
            {defaults: {max-size: 2}}               | defaults belongs beside it
            {io-11: {max-size: 1}, io-1-1: {core-size: 1}} | differ only in their separators
            [{name: a}]                             | unknown key
            [{max-size: 2}]                         | it is no list
            orders                                  | unknown key
            """)
    void refusesPools(String pools, String message) {
        refusalOf(yaml("weir:\n  pools: " + pools))
                .withMessageContainingAll(message, "Property weir.pools", "application.yml] - 2:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            weir: {orders: {max-size: 2}}                 | belongs under weir.pools.<name> or weir.defaults
            weir: {pool: {orders: {max-size: 2}}}         | belongs under weir.pools.<name> or weir.defaults
            weir: {default: {max-size: 2}}                | belongs under weir.pools.<name> or weir.defaults
            weir: {max-size: 2}                           | belongs under weir.pools.<name> or weir.defaults
            weir: {defaults: {keep-alive: 5}}             | needs a unit
            weir: {shutdown-timout: 5s}                   | unknown key
            weir: {shutdown-timeout: 30}                  | needs a unit
            weir: {shutdown-timeout: -1s}                 | must be 0 or more
            weir: {endpoint: {show-detail: true}}         | unknown key
            weir: {endpoint: {show-details: always}}      | is 'always', but must be true or false
            spring: {weir: {pools: {a: {max-size: 2}}}}   | weir belongs at the top level
            {weir: , pools: {a: {max-size: 2}}}           | with pools indented under it
            """)
    void refusesWhatSurroundsThem(String text, String message) {
        refusalOf(yaml(text)).withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WEIR_POOLS_ORDERS_CORE_POOL_SIZE=4         | unknown key
            WEIR_POOLS_PRODUCT_DETAIL_CORE_POOL_SIZE=4 | unknown key
            WEIR_POOLS_ORDERS_KEEP_ALIVE=60            | needs a unit
            WEIR_POOL_ORDERS_MAX_SIZE=4                | belongs under weir.pools
            WEIR_SHUTDOWN_TIMOUT=4s                    | unknown key
            """)
    void refusesVariables(String assignment, String message) {
        refusalOf(variables(assignment)).withMessageContainingAll(message, "systemEnvironment");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "weir.version=1",
                "weir.home=/opt/weir",
                "weir.build.type=release",
                "weir.test.threads=4",
                "weir=1"
            })
    void ignoresSystemPropertiesThatAreNothingLikeItsKeys(String assignment) {
        assertThat(read(systemProperties(assignment)).pools()).isEmpty();
        refusalOf(Sources.properties(assignment));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "weir.pools.a.max-sise=4",
                "weir.pool.a.max-sise=4",
                "weir.pool.a.max-size=4",
                "weir.orders.type=scheduled",
                "weir.default.max-sise=4",
                "weir.enable=false",
                "weir.shutdown=5s",
                "weir.endpoint.details=true",
                "weir.show-details=true",
                "weir.mdc-keys[0]=tenant",
                "weir.orders.tasks.export.max-active=2",
                "weir.tasks.export.priority=high",
                "weir.max-size=many"
            })
    void refusesSystemPropertiesThatAre(String assignment) {
        refusalOf(systemProperties(assignment)).withMessageContaining("systemProperties");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"WEIR_VERSION=1", "WEIR_HOME=/opt/weir", "WEIR_BUILD_TYPE=release", "WEIR_WORKER_THREADS=4"})
    void ignoresVariablesThatAreNothingLikeItsKeys(String assignment) {
        assertThat(read(variables(assignment)).pools()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"WEIR", "WEIR_DEMO", "WEIR_POOLS", "WEIR_POOLS_API", "WEIR_DEFAULTS", "WEIR_NOTIFICATIONS"})
    void ignoresTheVariablesOfAKubernetesService(String service) {
        String[] assignments = Stream.of(
                        "SERVICE_HOST=10.0.0.1",
                        "SERVICE_PORT=80",
                        "SERVICE_PORT_TASKS=80",
                        "PORT=tcp://10.0.0.1:80",
                        "PORT_80_TCP=tcp://10.0.0.1:80",
                        "PORT_80_TCP_PROTO=tcp",
                        "PORT_80_TCP_PORT=80",
                        "PORT_80_TCP_ADDR=10.0.0.1")
                .map(rest -> service + "_" + rest)
                .toArray(String[]::new);
        PropertySource<?> source = variables(assignments);

        assertThat(read(source).pools()).isEmpty();
        assertThat(assignments)
                .noneMatch(assignment ->
                        NotificationKeys.includes(source, assignment.split("=", 2)[0]));
    }

    @Test
    void aPoolMayHaveANameLikeThoseVariables() {
        assertThat(read(variables("WEIR_POOLS_SERVICE_PORT_MAX_SIZE=4")).pool("service-port"))
                .isPresent();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aClashOfNamesIsTheHeadlineAndNoValueIsBlamed(CapturedOutput output) {
        assertThatException()
                .isThrownBy(() -> new SpringApplicationBuilder(WeirAutoConfiguration.class)
                        .web(WebApplicationType.NONE)
                        .run("--weir.pools.environment.threads=virtual"));

        assertThat(output.getAll())
                .containsPattern("Description:\\s+Pool 'environment': the application has another bean of that name")
                .contains("weir.pools.environment.threads")
                .doesNotContain("Invalid value", "\tat ");
    }

    @Test
    void blamesTheDefaultThatSpoilsAPool() {
        refusalOf(yaml("weir: {defaults: {max-size: 0}, pools: {a: }}"))
                .withMessageContainingAll("Property weir.defaults.max-size with value '0'", "Pool 'a'");
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void virtualThreadsNeedANewerJdk() {
        refusalOf(yaml("weir.pools.io.threads: virtual"))
                .withMessageContaining("Pool 'io': threads is virtual, but virtual threads need JDK 21 or later");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aFailedStartShowsTheProblemAndNoStackTrace(@TempDir Path folder, CapturedOutput output) throws Exception {
        Path file = Files.writeString(folder.resolve("pools.yml"), """
                weir:
                  pools:
                    orders:
                      core-pool-size: 4
                """);

        assertThatException()
                .isThrownBy(() -> new SpringApplicationBuilder(WeirAutoConfiguration.class)
                        .web(WebApplicationType.NONE)
                        .run("--spring.config.location=" + file.toUri()));

        assertThat(output)
                .contains("APPLICATION FAILED TO START")
                .containsSubsequence("'4'", "weir.pools.orders.core-pool-size", "pools.yml] - 4:23", "unknown key")
                .doesNotContain("\tat ");
    }

    private static ThrowableAssertAlternative<InvalidConfigurationPropertyValueException> refusalOf(
            PropertySource<?> source) {
        return assertThatExceptionOfType(InvalidConfigurationPropertyValueException.class)
                .isThrownBy(() -> read(source));
    }

    private static PropertySource<?> systemProperties(String assignment) {
        String[] sides = assignment.split("=", 2);
        return new MapPropertySource("systemProperties", Map.of(sides[0], sides[1]));
    }
}
