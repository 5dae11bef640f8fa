package dev.weir.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatisticsResultsTest {

    @Test
    void expectedFailuresStayInTheTotalThatOtherFailuresAreJudgedBy() {
        var statistics = new Statistics("pool");
        Label label = statistics.label("find");
        for (int run = 0; run < 100; run++) {
            label.count(Outcome.FAILED);
            if (run > 0) {
                label.countExpectedFailure();
            }
        }

        List<Long> seen = new ArrayList<>();
        statistics.visitResults((name, fine, failed) -> seen.addAll(List.of(fine, failed)));

        assertThat(seen).containsExactly(99L, 1L);
    }
}
