package dev.weir.benchmarks.overload;

import static dev.weir.demo.walkthrough.Load.Kind.COMPLETE;
import static dev.weir.demo.walkthrough.Load.Kind.DEGRADED;
import static dev.weir.demo.walkthrough.Load.Kind.FAILED;
import static dev.weir.demo.walkthrough.Load.Kind.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.demo.walkthrough.Load.Answer;
import dev.weir.demo.walkthrough.Load.Kind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultTest {

    /** The capacity for this long is 100 pages, so each page is one percent. */
    private static final Duration LENGTH = Duration.ofMillis(1500);

    private static final Contender WEIR = Contender.parse("weir:200");

    @Test
    void countsOnlyWholePagesServedInTimeAndWhileTheLoadLasts() {
        var during = List.of(
                answer(COMPLETE, 0, 40),
                answer(COMPLETE, 10, 500),
                answer(COMPLETE, 20, 501),
                answer(COMPLETE, 1490, 60),
                answer(DEGRADED, 30, 502),
                answer(REFUSED, 40, 3),
                answer(FAILED, 50, 3000));

        String row = Result.of(WEIR, 2, LENGTH, during, List.of()).toCsv();

        assertThat(row).isEqualTo("weir:200,2.0,2.0,1.0,1,60.0,501,3,0");
        assertThat(Result.parse(row).toCsv()).isEqualTo(row);
    }

    @Test
    void recoveryLastsUntilTheLastPageThatIsNotNormal() {
        var after = List.of(
                answer(REFUSED, 0, 2), answer(COMPLETE, 30, 42), answer(COMPLETE, 60, 150), answer(COMPLETE, 90, 42));

        assertThat(Result.of(WEIR, 2, LENGTH, List.of(), after).recovery()).isEqualTo(60);
    }

    private static Answer answer(Kind kind, long due, long latency) {
        return new Answer(kind, Duration.ofMillis(due), Duration.ofMillis(latency));
    }
}
