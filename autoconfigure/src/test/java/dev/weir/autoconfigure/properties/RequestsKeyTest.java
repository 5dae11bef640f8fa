package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Sources.properties;
import static dev.weir.autoconfigure.properties.Sources.read;
import static dev.weir.autoconfigure.properties.Sources.variables;
import static dev.weir.autoconfigure.properties.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.PropertySource;

class RequestsKeyTest {

    private static List<String> requests(PropertySource<?> source) {
        return read(source, properties("weir.pools.api.max-size=4"))
                .pools()
                .get(0)
                .requests();
    }

    @Test
    void everyFormGivesTheSamePatterns() {
        assertThat(List.of(
                        yaml("weir.pools.api.requests: [/api/**, '/items/{id:\\d{1,3}}']"),
                        yaml("weir.pools.api.requests: api/** , /items/{id:\\d{1,3}},"),
                        properties("weir.pools.api.requests=[\"/api/**\", \"/items/{id:\\\\d{1,3}}\"]"),
                        variables(
                                "WEIR_POOLS_API_REQUESTS_0=/api/**", "WEIR_POOLS_API_REQUESTS_1=/items/{id:\\d{1,3}}")))
                .map(RequestsKeyTest::requests)
                .containsOnly(List.of("/api/**", "/items/{id:\\d{1,3}}"));
        assertThat(requests(yaml("weir.pools.api.requests: none"))).isEmpty();
    }

    @Test
    void aPoolMayStillBeNamedRequests() {
        assertThat(read(yaml("weir.pools.requests:"), variables("WEIR_POOLS_HTTP_REQUESTS_MAX_SIZE=3"))
                        .pools())
                .map(PoolDefinition::name)
                .containsExactly("http-requests", "requests");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weir.pools.a.requests=/api/**              | weir.pools.a.core-size=2        | needs a max-size
            weir.pools.a.requests=/api/**              | weir.pools.a.type=work-stealing | work-stealing
            weir.defaults.requests=/api/**             | weir.pools.a.max-size=2         | cannot be a default
            weir.pools.a.requests=GET /api/**          | weir.pools.a.max-size=2         | takes only paths
            weir.pools.a.requests=http://localhost/api | weir.pools.a.max-size=2         | takes only paths
            weir.pools.a.requests=true                 | weir.pools.a.max-size=2         | takes only paths
            """)
    void aMistakeNamesItsKeyAndCause(String line, String other, String cause) {
        assertThatThrownBy(() -> read(properties(line, other)))
                .hasMessageContaining(line.substring(0, line.indexOf('=')))
                .hasMessageContaining(cause);
    }
}
