package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Sources.properties;
import static dev.weir.autoconfigure.properties.Sources.read;
import static dev.weir.autoconfigure.properties.Sources.variables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.PoolSettings;
import org.junit.jupiter.api.Test;

class DeadlineKeysTest {

    @Test
    void aVariableThatEndsInBothKeysMeansTheLongerOne() {
        WeirSettings settings =
                read(variables("WEIR_POOLS_API_DEADLINE=500ms", "WEIR_POOLS_API_INHERIT_DEADLINE=true"));

        assertThat(settings.pools()).hasSize(1);
        PoolSettings api = settings.pools().get(0).settings();
        assertThat(api.deadline()).hasMillis(500);
        assertThat(api.inheritDeadline()).isTrue();
    }

    @Test
    void inheritingIsNoDefault() {
        assertThatThrownBy(() -> read(properties("weir.defaults.inherit-deadline=true", "weir.pools.mail=")))
                .hasMessageContainingAll("weir.defaults.inherit-deadline", "set it on each pool");
    }

    @Test
    void aDeadlineIsAboveZero() {
        assertThatThrownBy(() -> read(properties("weir.pools.api.deadline=0")))
                .hasMessageContaining("deadline is 0s, but must be above 0");
    }
}
