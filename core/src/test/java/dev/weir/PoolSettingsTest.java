package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PoolSettingsTest {

    @Test
    void theSizesDefaultToEachOtherAndThenToTheProcessors() {
        int processors = Runtime.getRuntime().availableProcessors();
        assertThat(sizes(s -> {})).containsExactly(processors, processors);
        assertThat(sizes(s -> s.maxSize(7))).containsExactly(7, 7);
        assertThat(sizes(s -> s.coreSize(5))).containsExactly(5, 5);
        assertThat(sizes(s -> s.coreSize(0))).containsExactly(0, 1);
    }

    private static List<Integer> sizes(Consumer<PoolSettings.Builder> values) {
        PoolSettings settings = PoolSettings.of("orders", values);
        return List.of(settings.coreSize(), settings.maxSize());
    }

    static Stream<Arguments> badSettings() {
        return Stream.of(
                bad(s -> s.maxSize(0), "max-size is 0, but must be from 1 to 10000"),
                bad(s -> s.maxSize(10_001), "max-size is 10001, but must be from 1 to 10000"),
                bad(s -> s.coreSize(-1), "core-size is -1, but must be from 0 to 10000"),
                bad(s -> s.coreSize(5).maxSize(4), "core-size is 5, but must be from 0 to max-size, which is 4"),
                bad(
                        s -> s.queueCapacity(Integer.MAX_VALUE),
                        "queue-capacity is 2147483647, but must be from 0 to 10000000"),
                bad(s -> s.keepAlive(Duration.ofSeconds(-1)), "keep-alive is -1s, but must be from 0 to 3650 days"),
                bad(
                        s -> s.keepAlive(Duration.ZERO).allowCoreThreadTimeout(true),
                        "keep-alive is 0s, but must be above 0 and at most 3650 days"),
                bad(s -> s.runTimeout(Duration.ZERO), "run-timeout is 0s, but must be above 0 and at most 3650 days"),
                bad(s -> s.growth(null), "growth is null, but must have a value"),
                bad(s -> s.threadNamePrefix(" "), "thread-name-prefix is ' ', but must be visible text on one line"),
                bad(
                        s -> s.type(PoolType.WORK_STEALING).coreSize(1),
                        "core-size is 1, but does not apply to a pool with type: work-stealing; remove it"),
                bad(
                        s -> s.threads(ThreadKind.VIRTUAL).prestart(true),
                        "prestart is true, but does not apply to a pool with threads: virtual; remove it"));
    }

    private static Arguments bad(Consumer<PoolSettings.Builder> values, String message) {
        return arguments(message, values);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badSettings")
    void aBadSettingIsRefusedWithKeyValueAndRange(String message, Consumer<PoolSettings.Builder> values) {
        assertThatThrownBy(() -> PoolSettings.of("orders", values))
                .isInstanceOf(InvalidSettingException.class)
                .hasMessage("Pool 'orders': " + message);
    }
}
