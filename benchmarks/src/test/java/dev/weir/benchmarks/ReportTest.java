package dev.weir.benchmarks;

import static dev.weir.benchmarks.loads.Pool.FORK_JOIN;
import static dev.weir.benchmarks.loads.Pool.JDK_ARRAY;
import static dev.weir.benchmarks.loads.Pool.JDK_LINKED;
import static dev.weir.benchmarks.loads.Pool.WEIR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.benchmarks.loads.Bursts;
import dev.weir.benchmarks.loads.Pool;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {

    private static final List<Pool> POOLS = List.of(WEIR, JDK_LINKED, JDK_ARRAY, FORK_JOIN);
    private static final Load SMALL = Load.of("small", Bursts.class, "execute", 1, 2);
    private static final Load LARGE = Load.of("large", Bursts.class, "execute", 4, 8);

    @Test
    void comparesWithTheFastestPeerOfEachKindOnEachLoad() {
        assertThat(markdown(Measure.THROUGHPUT, 400))
                .contains("| load | weir | jdk-linked | jdk-array | fork-join | vs bare | vs unbounded |")
                .contains("| small 1:2 | 800 | 100 | 400 | 800 | **2.00** | **1.00** |")
                .contains("| large 4:8 | 1,600 | 200 | 100 | 400 | **8.00** | **4.00** |")
                .contains("| geometric mean |  |  |  |  | **4.00** | **2.00** |")
                .contains("| median |  |  |  |  | **5.00** | **2.50** |");
    }

    @Test
    void comparesCostsWithTheCheapestPeer() {
        assertThat(markdown(Measure.FIGURE, 400)).contains("| 800 | 100 | 400 | 800 | **8.00** |");
    }

    @Test
    void givesNoRatioAgainstAKindOfWhichOnePeerFailed() {
        assertThat(markdown(Measure.THROUGHPUT, Double.NaN))
                .contains("| 800 | 100 | failed | 800 | - | **1.00** |")
                .contains("| geometric mean |  |  |  |  | - | **2.00** |");
    }

    private static String markdown(Measure measure, double arrayOnSmall) {
        var report = new Report(Table.of("Title", measure, POOLS, SMALL, LARGE));
        double[] small = {800, 100, arrayOnSmall, 800};
        double[] large = {1600, 200, 100, 400};
        for (int i = 0; i < POOLS.size(); i++) {
            report.add(SMALL, POOLS.get(i), small[i]);
            report.add(LARGE, POOLS.get(i), large[i]);
        }
        return report.markdown();
    }
}
