package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.boot.WebApplicationType.SERVLET;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** An application that is started with the YAML on the page gets the settings that ran. */
class YamlInChromium extends InBrowser {

    @TempDir
    private Path folder;

    @Test
    void keepsTheChangesOfEveryKindOfPool() throws IOException {
        String[] configuration = {
            WRITABLE,
            "weir.pools.only-core.core-size=4",
            "weir.pools.off.max-size=1",
            "weir.pools.shared.tasks[Report.export].max-active=4",
            "weir.pools.shared.tasks[Mail.send].priority=high"
        };
        Map<String, String> changes = Map.of(
                "orders", "{'coreSize': 2, 'maxSize': 12}",
                "only-core", "{'coreSize': 1, 'maxSize': 4}",
                "off", "{'queueTimeout': '1.5s', 'fairBy': 'mdc:tenant', 'maxActivePerGroup': 1}",
                "shared", "{'tasks': 'Report.export: low, max-active 8; Audit$Log#write: max-active 1'}",
                "tomcat", "{'coreSize': 3, 'maxSize': 50}");
        Map<String, Object> ran = new HashMap<>();
        List<String> documents = new ArrayList<>();
        try (var app = start(configuration)) {
            changes.forEach((pool, change) -> {
                assertThat(app.post(PAGE + "/" + pool, change.replace('\'', '"'))
                                .status())
                        .isEqualTo(200);
                ran.put(pool, app.get(PAGE + "/" + pool).at("settings"));
            });
            for (String pool : changes.keySet()) {
                browser.open(app.url(PAGE + "#" + pool));
                browser.sees("#permanent pre", pool);
                documents.add(browser.text("#permanent pre"));
            }
        }
        Path yaml = Files.writeString(folder.resolve("kept.yml"), String.join("\n---\n", documents));

        try (var app = start(
                SERVLET,
                List.of(),
                Stream.concat(
                        Stream.of(configuration), Stream.of("spring.config.additional-location=" + yaml.toUri())))) {
            ran.forEach(
                    (pool, settings) -> assertThat(app.get(PAGE + "/" + pool).at("settings"))
                            .as(pool)
                            .isEqualTo(settings));
        }
    }

    @Test
    void keepsTheSizesOfBootsOwnExecutorAndSchedulerAndIsCopied() {
        try (var app = start(SERVLET, List.of(Scheduling.class), Stream.of(WRITABLE))) {
            app.context().getBean("applicationTaskExecutor");
            app.post(PAGE + "/applicationTaskExecutor", "{\"coreSize\": 3, \"keepAlive\": \"2m\"}");
            app.post(PAGE + "/taskScheduler", "{\"coreSize\": 4}");

            browser.open(app.url(PAGE + "#applicationTaskExecutor"));
            browser.sees(
                    "#yaml",
                    "spring:\n  task:\n    execution:\n      pool:\n        core-size: 3\n        keep-alive: 2m");
            browser.open(app.url(PAGE + "#taskScheduler"));
            browser.sees("#yaml", "scheduling:\n      pool:\n        size: 4");
            assertThat(browser.text("#permanent")).doesNotContain("cannot");

            browser.click("[name=copy]");
            browser.type("[name=coreSize]", Keys.chord(Keys.CONTROL, "v"));
            assertThat(browser.value("[name=coreSize]")).isEqualToIgnoringWhitespace(browser.text("#yaml"));
        }
    }

    @Test
    void offersNoPropertyForTheApplicationsOwnPoolWithBootsName() {
        try (var app = start(SERVLET, List.of(OwnScheduler.class), Stream.of(WRITABLE))) {
            app.post(PAGE + "/taskScheduler", "{\"coreSize\": 4}");

            browser.open(app.url(PAGE + "#taskScheduler"));

            browser.sees("#permanent", "YAML cannot set core-size");
        }
    }

    @EnableScheduling
    static class Scheduling {}

    static class OwnScheduler {

        @Bean
        ThreadPoolTaskScheduler taskScheduler() {
            return new ThreadPoolTaskScheduler();
        }
    }

    @Test
    void namesTheChangeThatNoPropertyCanKeep() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE + "#tomcat"));

            browser.type("[name=maxSize]", "50");
            browser.type("[name=keepAlive]", "2m" + Keys.ENTER);

            browser.sees("#permanent", "server:\n  tomcat:\n    threads:\n      max: 50", "YAML cannot set keep-alive");
        }
    }
}
