package dev.weir.autoconfigure;

import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.autoconfigure.testing.WebApp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ApplicationContext;

class WeirAutoConfigurationTest {

    @Test
    void whenDisabledNoBeanIsWeirsAndNoKeyIsRead() {
        try (var app =
                new WebApp(WebApplicationType.SERVLET, List.of(), "weir.enabled=false", "weir.pools.a.max-sise=1")) {
            ApplicationContext context = app.context();

            assertThat(context.getBeanDefinitionNames())
                    .doesNotContain("a")
                    .filteredOn(name -> !name.equals("webApp.Application"))
                    .noneMatch(name -> String.valueOf(context.getType(name)).contains("dev.weir"));
            assertThat(app.get("/actuator/executors").status()).isEqualTo(404);
        }
    }

    @ParameterizedTest
    @CsvSource({"off, false", "No, false", "0, false", "yes, true", "on, true", "'', true"})
    void theSwitchTakesEveryWordForTrueAndFalse(String value, boolean enabled) {
        withWeir("enabled=" + value, "pools.a.max-size=1")
                .run(context -> assertThat(context.containsBean("a")).isEqualTo(enabled));
    }

    @Test
    void aMistypedSwitchIsAnError() {
        withWeir("enabled=flase")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("enabled is 'flase', but must be true or false"));
    }

    @Test
    void configpropsShowsTheProperties() {
        try (var app = new WebApp(
                WebApplicationType.SERVLET,
                List.of(),
                "management.endpoint.configprops.show-values=always",
                "weir.defaults.keep-alive=1.5 minutes",
                "WEIR_POOLS_MAIL_IMPORT_MAX_SIZE=N+1")) {
            WebApp.Response response = app.get("/actuator/configprops/weir");
            String properties = "$.contexts.*.beans.weirProperties.properties.";

            assertThat(response.at(properties + "pools.mail-import.maxSize")).isEqualTo(List.of("N+1"));
            assertThat(response.at(properties + "defaults.keepAlive")).isEqualTo(List.of("PT1M30S"));
            assertThat(response.at(properties + "endpoint.showDetails")).isEqualTo(List.of(false));
        }
    }
}
