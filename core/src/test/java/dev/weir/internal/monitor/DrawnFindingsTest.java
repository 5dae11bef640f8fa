package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The findings as a classifier, on workloads drawn from a seed. It prints the figures that the manual gives. */
class DrawnFindingsTest {

    @ParameterizedTest
    @EnumSource
    void aHealthyWorkloadRaisesNothing(HealthyWorkload workload) {
        List<String> alarms = Draw.seeds(5)
                .boxed()
                .flatMap(seed -> workload.run(seed).episodes.stream().map(episode -> "seed " + seed + ": " + episode))
                .toList();

        System.out.printf(
                "%s: %d findings in %d workloads%n",
                workload, alarms.size(), Draw.seeds(5).count());
        assertThat(alarms).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFaultyWorkloadIsNamedOnceAndInTime(FaultyWorkload workload) {
        var toRaise = new LongSummaryStatistics();
        var toClear = new LongSummaryStatistics();
        List<String> misses = new ArrayList<>();
        Draw.seeds(3).forEach(seed -> {
            FaultyWorkload.Course course = workload.run(seed);
            List<FindingRecorder.Episode> episodes = course.recorder().episodes;
            Optional<FindingRecorder.Episode> right = course.recorder().of(course.kind()).stream()
                    .filter(episode -> names(episode.first, FaultyWorkload.FAULTY_TASK)
                            && episode.raisedAt >= FaultyWorkload.START)
                    .findFirst();
            long raised = right.map(episode -> episode.raisedAt - FaultyWorkload.START)
                    .orElse(Clock.NEVER);
            long cleared = episodes.stream()
                    .mapToLong(episode -> episode.clearedAt - course.end())
                    .max()
                    .orElse(0);
            boolean once = episodes.stream()
                            .map(episode -> episode.first.kind())
                            .distinct()
                            .count()
                    == episodes.size();
            toRaise.accept(raised);
            toClear.accept(cleared);
            if (raised > 10 * SECOND || cleared > 15 * SECOND || !once) {
                misses.add("seed " + seed + ", over at " + course.end() / MS + " ms: " + episodes);
            }
        });

        System.out.printf(
                "%s: %d missed of %d; raised within %.1f s, cleared within %.1f s%n",
                workload, misses.size(), toRaise.getCount(), toRaise.getMax() / 1e9, toClear.getMax() / 1e9);
        assertThat(misses).isEmpty();
    }

    /** In the evidence, or as most of the running tasks. */
    static boolean names(Finding finding, String task) {
        return finding.evidence().contains("'" + task + "'")
                || 2
                                * finding.running().stream()
                                        .filter(run -> run.name().equals(task))
                                        .count()
                        > finding.running().size();
    }
}
