package dev.weir.autoconfigure.properties;

import static dev.weir.PoolSetting.KEEP_ALIVE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static dev.weir.PoolSetting.REJECTION_POLICY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.PoolSetting;
import dev.weir.RejectionPolicy;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingTextTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12 | 12
            +12 | 12
            -1 | -1
            10,000 | 10000
            1_000 | 1000
            N | 8
            n + 1 | 9
            2N+1 | 17
            2 * N | 16
            Nx2 | 16
            1.5N | 12
            N/3 | 2
            N-1 | 7
            N-20 | 1
            """)
    void readsSizesOnEightCpus(String text, int size) {
        assertThat(SizeText.parse(text, 8)).isEqualTo(size);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1.0", "1.000", "1,5", "1 2", "N/0", "N+", "N2", "N+1 2", "many", "99999999999", "1e3"})
    void refusesASizeThatWouldHaveToBeGuessed(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingText.parse(MAX_SIZE.key(), text))
                .withMessageStartingWith("max-size is '" + text + "', but ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"90s", "90S", " 90 s\u00a0", "90 seconds", "1.5m", "1m30s", "1 min 30 sec", "90000ms", "PT1M30S"
            })
    void readsADurationHoweverItIsWritten(String text) {
        assertThat(SettingText.parse(KEEP_ALIVE.key(), text)).isEqualTo(Duration.ofSeconds(90));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            60 | needs a unit
            1m30 | needs a unit
            1,5s | needs a unit
            3 months | needs a unit
            none | needs a unit
            999999999999d | is far beyond any limit
            """)
    void refusesADurationThatWouldHaveToBeGuessed(String text, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingText.parse(KEEP_ALIVE.key(), text))
                .withMessageContaining(problem);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "caller-runs",
                "CALLER_RUNS",
                "callerRuns",
                "Caller Runs",
                "CallerRunsPolicy",
                "ThreadPoolExecutor.CallerRunsPolicy",
                "java.util.concurrent.ThreadPoolExecutor$CallerRunsPolicy"
            })
    void readsAPolicyByAnyOfItsNames(String text) {
        assertThat(SettingText.parse(REJECTION_POLICY.key(), text)).isEqualTo(RejectionPolicy.CALLER_RUNS);
    }

    @Test
    void doesNotTakeAnotherLibrarysPolicyForTheJdks() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingText.parse(REJECTION_POLICY.key(), "com.shop.AbortPolicy"))
                .withMessageEndingWith("must be one of abort, caller-runs, discard, discard-oldest, block");
    }

    @Test
    void readsBackWhatItWrites() {
        var random = new Random(7);
        for (int i = 0; i < 2000; i++) {
            long scale = (long) Math.pow(10, random.nextInt(14));
            Duration duration = Duration.ofNanos(random.nextInt(10_000) * scale);
            assertThat(SettingText.parse(KEEP_ALIVE.key(), SettingText.format(duration)))
                    .isEqualTo(duration);
        }
        assertThat(SettingText.parse(PoolSetting.RUN_TIMEOUT.key(), SettingText.format(null)))
                .isNull();
        assertThat(SettingText.format(Duration.ofMinutes(1))).isEqualTo("60s");
        assertThat(SettingText.format(Duration.ofMinutes(5))).isEqualTo("5m");
    }

    @Test
    void findsASettingHoweverItIsSpeltAndListsThemForAnUnknownKey() {
        assertThat(SettingText.setting("Keep_Alive")).isEqualTo(KEEP_ALIVE);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingText.setting("corePoolSize"))
                .withMessageStartingWith("unknown key; the keys are type, threads, core-size, max-size");
    }

    @Test
    void keepsAMessageShortAndOnOneLine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingText.parse(MAX_SIZE.key(), "1\nERROR forged" + "9".repeat(1_000_000)))
                .satisfies(e -> assertThat(e.getMessage()).hasLineCount(1).hasSizeLessThan(200));
    }
}
