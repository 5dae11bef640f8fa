package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Sources.properties;
import static dev.weir.autoconfigure.properties.Sources.read;
import static dev.weir.autoconfigure.properties.Sources.variables;
import static dev.weir.autoconfigure.properties.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Priority;
import dev.weir.TaskRule;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.PropertySource;

class SharingKeysTest {

    private static final Map<String, TaskRule> EXPORT = Map.of("ReportService.export", new TaskRule(Priority.LOW, 4));

    private static Map<String, TaskRule> rules(PropertySource<?>... sources) {
        return read(sources).pools().get(0).settings().tasks();
    }

    @Test
    void everyFormGivesTheSameRules() {
        var settings = read(yaml("""
                weir:
                  pools:
                    shared:
                      fair-by: mdc:tenantId
                      tasks:
                        "[ReportService.export]": { priority: low, max-active: 4 }
                  endpoint:
                    mdc-keys: [tenant, requestId]
                """));

        assertThat(settings.pools().get(0).settings().fairBy()).isEqualTo("mdc:tenantId");
        assertThat(settings.pools().get(0).settings().tasks()).isEqualTo(EXPORT);
        assertThat(settings.properties().pools().get("shared").tasks()).isEqualTo(EXPORT);
        assertThat(settings.properties().endpoint().mdcKeys()).containsExactly("tenant", "requestId");
        assertThat(rules(properties(
                        "weir.pools.a.tasks.ReportService.export.priority=LOW",
                        "weir.pools.a.tasks[ReportService.export].maxActive=4")))
                .isEqualTo(EXPORT);
        assertThat(rules(variables("WEIR_POOLS_A_TASKS=" + SettingText.format(EXPORT))))
                .isEqualTo(EXPORT);
    }

    @Test
    void aPoolsKeyAndAnEarlierSourceEachWinKeyByKey() {
        var base = properties(
                "weir.defaults.tasks[ReportService.export].priority=low",
                "weir.defaults.tasks[other].priority=high",
                "weir.pools.a.tasks[other].priority=none",
                "weir.pools.a.tasks[ReportService.export].max-active=9");

        assertThat(rules(yaml("weir.pools.a.tasks.ReportService.export.max-active: 4"), base))
                .isEqualTo(EXPORT);
    }

    @ParameterizedTest
    @CsvSource({"4, 4", "' 4 ', 4", "none,", "off,", "'',"})
    void aGroupsLimitOverridesTheDefault(String text, Integer limit) {
        var source = properties("weir.defaults.max-active-per-group=9", "weir.pools.a.maxActivePerGroup=" + text);

        assertThat(read(source).pools().get(0).settings().maxActivePerGroup()).isEqualTo(limit);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weir.pools.a.tasks.x.priority=urgent | must be one of high, normal, low
            weir.pools.a.tasks.x.max-active=0    | must be 1 or more
            weir.pools.a.tasks.x.max-size=4      | takes priority and max-active
            weir.pools.a.tasks=low               | must be like
            weir.pools.a.max-active-per-group=0  | must be from 1
            weir.pools.a.fair-by=tenant          | must be none, task-name, user or mdc:<key>
            """)
    void aMistakeNamesItsKeyAndCause(String line, String cause) {
        assertThatThrownBy(() -> read(properties(line)))
                .hasMessageContaining(line.substring(0, line.indexOf('=')))
                .hasMessageContaining(cause);
    }
}
