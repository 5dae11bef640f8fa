package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Sources.properties;
import static dev.weir.autoconfigure.properties.Sources.read;
import static dev.weir.autoconfigure.properties.Sources.variables;
import static dev.weir.autoconfigure.properties.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.PoolSettings;
import dev.weir.RejectionPolicy;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.PropertySource;

class ReadingTest {

    private static final int CPUS = Runtime.getRuntime().availableProcessors();

    private static final PoolSettings MAIL_IMPORT = PoolSettings.of(
            "mail-import",
            pool -> pool.coreSize(2)
                    .maxSize(8)
                    .keepAlive(Duration.ofSeconds(90))
                    .rejectionPolicy(RejectionPolicy.DISCARD));

    private static final PropertySource<?> CLEAN = yaml("""
            weir:
              defaults:
                keep-alive: 90s
              pools:
                mail-import:
                  core-size: 2
                  max-size: 8
                  rejection-policy: discard
            """);

    static Stream<PropertySource<?>> waysToTypeIt() {
        var composite = new CompositePropertySource("config server");
        composite.addPropertySource(CLEAN);
        return Stream.of(
                CLEAN,
                composite,
                yaml(
                        "weir.pools.mail-import: {coreSize: '\uff12', maxSize: 8, keepAlive: PT90S, rejectionPolicy: DiscardPolicy}"),
                yaml(
                        "Weir: {Pools: {Mail Import: {Core Size: 2, max_size: 8, keepalive: 90 s, Rejection-Policy: Discard}}}"),
                yaml(
                        "WEIR: {POOLS: {MAIL_IMPORT: {CORE_SIZE: 2, MAX_SIZE: 8, KEEP_ALIVE: 90S, REJECTION_POLICY: DISCARD}}}"),
                properties(
                        "\ufeffweir.pools.mail-import.core-size = 2  ",
                        "weir.pools[mail-import].max-size=${size:8}",
                        "weir.pools.mailImport.keep.alive: \"1m30s\"",
                        "weir.pools.mail_import.rejection-policy=discard\t"),
                variables(
                        "WEIR_POOLS_MAIL_IMPORT_CORE_SIZE=2",
                        "WEIR_POOLS_MAILIMPORT_MAXSIZE=8",
                        "WEIR_DEFAULTS_KEEP_ALIVE=90s",
                        "weir_pools_mail_import_rejectionpolicy=discard"));
    }

    @ParameterizedTest
    @MethodSource("waysToTypeIt")
    void givesTheSamePoolInAnyLocale(PropertySource<?> source) {
        Locale usual = Locale.getDefault();
        try {
            for (Locale locale : new Locale[] {usual, Locale.forLanguageTag("tr"), Locale.forLanguageTag("ar-EG")}) {
                Locale.setDefault(locale);
                assertThat(read(source).pools()).singleElement().satisfies(pool -> {
                    assertThat(pool.name()).isEqualTo("mail-import");
                    assertThat(pool.settings()).isEqualTo(MAIL_IMPORT);
                });
            }
        } finally {
            Locale.setDefault(usual);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WEIR_POOLS_MAILIMPORT_MAXSIZE",
                "WEIR_POOLS_MAIL_IMPORT_MAX_SIZE",
                "weir.pools.mailImport.maxSize"
            })
    void anOverrideNeitherDoublesNorRenamesAPool(String name) {
        assertThat(read(variables(name + "=20"), CLEAN).pools()).singleElement().satisfies(pool -> {
            assertThat(pool.name()).isEqualTo("mail-import");
            assertThat(pool.settings()).isEqualTo(MAIL_IMPORT.with("mail-import", changes -> changes.maxSize(20)));
        });
    }

    @Test
    void keepsANameAsItsFileHasIt() {
        assertThat(read(properties("weir.pools.mailExecutor.max-size=2")).pools())
                .singleElement()
                .extracting(PoolDefinition::name)
                .isEqualTo("mailExecutor");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u8ba2\u5355", "gr\u00f6\u00dfe", "007", "endpoint", "enabled"})
    void keepsAnUnusualName(String name) {
        assertThat(read(yaml("weir.pools:\n  '" + name + "': {max-size: 5}\n  other:"))
                        .pool(name))
                .hasValueSatisfying(pool -> {
                    assertThat(pool.name()).isEqualTo(name);
                    assertThat(pool.settings().maxSize()).isEqualTo(5);
                });
    }

    @Test
    void aNameAloneDeclaresAPool() {
        assertThat(read(yaml("weir:\n  defaults:\n  pools:\n    bare:\n    empty: {}\n    2027:\n      max-size: 1\n"))
                        .pools())
                .extracting(PoolDefinition::name)
                .containsExactly("2027", "bare", "empty");
    }

    @Test
    void leavesOtherPeoplesPropertiesAlone() {
        WeirSettings settings = read(
                variables(
                        "WEIR_SERVICE_HOST=weir",
                        "WEIR_DEMO_PORT_8080_TCP=tcp",
                        "WEIR_HOME=/opt",
                        "WEIR_SHUTDOWN_TIMEOUT=3s"),
                properties(
                        "weird.pools.a.max-size=x",
                        "logging.level.dev.weir=debug",
                        "pools.db.max-size=4",
                        "weir.pools="));

        assertThat(settings.pools()).isEmpty();
        assertThat(settings.properties().shutdownTimeout()).hasSeconds(3);
    }

    @Test
    void aValueThatIsOverriddenNeedNotBeValid() {
        var pools = read(
                        variables("WEIR_POOLS_A_MAX_SIZE=3"),
                        properties("weir.pools.a.max-size=${unset}", "weir.pools.a.maxSize=4"))
                .pools();

        assertThat(pools.get(0).settings().maxSize()).isEqualTo(3);
    }

    /** The formulas are far from the numbers, so that the outcome is the same on any machine. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pools.a.core-size=N+50   | pools.a.max-size=4   | 4    | 4
            pools.a.core-size=5000   | pools.a.max-size=N   | 5000 | 5000
            defaults.core-size=16    | pools.a.max-size=4   | 4    | 4
            pools.a.core-size=16     | defaults.max-size=4  | 16   | 16
            defaults.core-size=16    | defaults.max-size=4  | 4    | 4
            defaults.core-size=5000  | pools.a.max-size=N   | N    | N
            pools.a.core-size=N+50   | defaults.max-size=4  | N+50 | N+50
            pools.a.core-size=2N     | pools.a.max-size=N   | N    | N
            defaults.core-size=2     | pools.a.max-size=4   | 2    | 4
            """)
    void coreAboveMaxYieldsToTheOwnValueThenToTheNumber(
            String core, String max, String expectedCore, String expectedMax) {
        PoolSettings settings = read(properties("weir.pools.a=", "weir." + core, "weir." + max))
                .pools()
                .get(0)
                .settings();

        assertThat(settings.coreSize()).isEqualTo(SizeText.parse(expectedCore, CPUS));
        assertThat(settings.maxSize()).isEqualTo(SizeText.parse(expectedMax, CPUS));
    }

    @Test
    void skipsADefaultThatDoesNotApply() {
        PoolDefinition pool = read(yaml("""
                weir:
                  defaults: {core-size: 9, threads: virtual, growth: threads-first, thread-factory: mine, queue-capacity: 7}
                  pools:
                    trees: {type: work-stealing, max-size: 2}
                """)).pools().get(0);

        assertThat(pool.settings().maxSize()).isEqualTo(2);
        assertThat(pool.settings().queueCapacity()).isEqualTo(7);
        assertThat(pool.bean("thread-factory")).isNull();
    }

    @Test
    void detailsAreShownOnlyWhenAskedFor() {
        PropertySource<?> shown = yaml("weir.endpoint.show-details: true");

        assertThat(read().properties().endpoint().showDetails()).isFalse();
        assertThat(read(shown).properties().endpoint().showDetails()).isTrue();
        assertThat(read(variables("WEIR_ENDPOINT_SHOW_DETAILS=false"), shown)
                        .properties()
                        .endpoint()
                        .showDetails())
                .isFalse();
        assertThat(read(variables("WEIR_ENDPOINT_SHOWDETAILS="), shown)
                        .properties()
                        .endpoint()
                        .showDetails())
                .isFalse();
    }

    static Stream<PropertySource<?>> waysToTypeAList() {
        return Stream.of(
                yaml("weir.pools.a.task-decorators: [tenantDecorator, audit]"),
                yaml("weir.pools.a.taskDecorators: tenantDecorator, audit"),
                properties("weir.pools.a.task-decorators=[tenantDecorator, 'audit']"),
                properties("weir.pools.a.task-decorators[1]=audit", "weir.pools.a.task-decorators[0]=tenantDecorator"),
                variables("WEIR_POOLS_A_TASK_DECORATORS=tenantDecorator,audit"),
                variables("WEIR_POOLS_A_TASKDECORATORS_0=tenantDecorator", "WEIR_POOLS_A_TASKDECORATORS_1_=audit"));
    }

    @ParameterizedTest
    @MethodSource("waysToTypeAList")
    void aListReplacesALongerOneBelowIt(PropertySource<?> source) {
        WeirSettings settings = read(source, yaml("weir.pools.a.task-decorators: [x, y, z]"));

        assertThat(settings.pools().get(0).taskDecorators()).containsExactly("tenantDecorator", "audit");
    }

    @Test
    void theContextKeysAreUnsetUnlessThePoolOrADefaultSetsThem() {
        var pools = read(yaml("""
                weir:
                  defaults: {propagate-context: yes, task-decorators: ALL}
                  pools:
                    a:
                    b: {propagate-context: off, task-decorators: []}
                """)).pools();
        PoolDefinition unset = read(yaml("weir.pools.a:")).pools().get(0);

        assertThat(pools).extracting(PoolDefinition::propagateContext).containsExactly(true, false);
        assertThat(pools.get(0).taskDecorators()).containsExactly("all");
        assertThat(pools.get(1).taskDecorators()).containsExactly("none");
        assertThat(unset.propagateContext()).isNull();
        assertThat(unset.taskDecorators()).isNull();
    }

    @Test
    void aPoolCanOptOutOfADefault() {
        PoolDefinition pool = read(yaml("""
                weir:
                  defaults: {run-timeout: 5s, rejection-handler: spill}
                  pools:
                    batch: {run-timeout: none, rejection-policy: block}
                """)).pools().get(0);

        assertThat(pool.settings().runTimeout()).isNull();
        assertThat(pool.bean("rejection-handler")).isNull();
    }
}
