package dev.weir.autoconfigure.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.autoconfigure.testing.Logins;
import dev.weir.autoconfigure.testing.WebApp;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.autoconfigure.endpoint.PropertiesEndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.http.HttpHeaders;
import org.springframework.mock.env.MockEnvironment;

@ExtendWith(OutputCaptureExtension.class)
class EndpointAccessTest {

    private static final String POOL = "weir.pools.orders.max-size=4";
    private static final String ORDERS = "/actuator/executors/orders";
    private static final String LOGIN = "Basic " + HttpHeaders.encodeBasicAuth(Logins.USER, Logins.PASSWORD, UTF_8);

    @ParameterizedTest
    @CsvSource({
        "SERVLET, management.endpoints.web.exposure.include=*",
        "SERVLET, management.endpoints.enabled-by-default=true",
        "REACTIVE, management.endpoint.executors.enabled=true"
    })
    void exposingOrEnablingTheEndpointDoesNotAllowWriting(WebApplicationType stack, String key) {
        try (var app = new WebApp(stack, List.of(), POOL, key)) {
            assertThat(app.get(ORDERS).status()).isEqualTo(200);
            assertThat(app.post(ORDERS, "{\"maxSize\": 9}").status()).isEqualTo(405);
            assertThat(app.delete(ORDERS).status()).isEqualTo(405);
            assertThat(app.pool("orders").settings().maxSize()).isEqualTo(4);
            assertThat(app.get("/actuator/executors", "Accept", "text/html").body())
                    .contains("data-writable=\"false\"");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "endpoints.enabled-by-default=true, endpoint.executors.access=unrestricted, true",
        "endpoint.executors.enabled=true, endpoints.access.default=unrestricted, true",
        "endpoint.executors.enabled=true, endpoints.access.default=read-only, false",
        "endpoint.executors.enabled=true, endpoints.access.max-permitted=unrestricted, false",
        "endpoint.executors.access=read-only, endpoints.access.default=unrestricted, false",
        "endpoint.executors.access=unrestricted, endpoints.access.max-permitted=read-only, false"
    })
    void onlyAnAccessKeyAllowsWriting(String one, String other, boolean granted) {
        var environment = new MockEnvironment();
        environment.setConversionService(new ApplicationConversionService());
        TestPropertyValues.of("management." + one, "management." + other).applyTo(environment);

        assertThat(new WriteAccess(new PropertiesEndpointAccessResolver(environment), environment).isGranted())
                .isEqualTo(granted);
    }

    @Test
    void anApplicationsOwnResolverDecidesAlone() {
        assertThat(new WriteAccess((id, byDefault) -> Access.UNRESTRICTED, new MockEnvironment()).isGranted())
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void behindSpringSecurityAWriteNeedsThePagesTokenAndIsLoggedWithTheUser(
            WebApplicationType stack, CapturedOutput log) {
        try (var app = new WebApp(stack, List.of(Logins.on(stack)), POOL, WebApp.WRITABLE)) {
            assertThat(app.get(ORDERS, "Accept", "application/json").status()).isEqualTo(401);
            String page = app.get("/actuator/executors", "Accept", "text/html", "Authorization", LOGIN)
                    .body();
            String header = attribute(page, "data-csrf-header");

            assertThat(resize(app, "No-Token", "none")).isIn(401, 403);
            assertThat(resize(app, header, attribute(page, "data-csrf-token"))).isEqualTo(200);

            assertThat(log).containsOnlyOnce("Pool 'orders' changed by operator: core-size 4 -> 9, max-size 4 -> 9");
        }
    }

    private static int resize(WebApp app, String header, String value) {
        String[] headers = {"Content-Type", "application/json", "Authorization", LOGIN, header, value};
        return app.send("POST", ORDERS, "{\"maxSize\": 9}", headers).status();
    }

    private static String attribute(String html, String name) {
        return Pattern.compile(name + "=\"([^\"]+)\"")
                .matcher(html)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
