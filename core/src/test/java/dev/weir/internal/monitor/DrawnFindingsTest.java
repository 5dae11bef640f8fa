package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Downstream.HANG;
import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Finding;
import dev.weir.Finding.Kind;
import dev.weir.FindingListener;
import dev.weir.Growth;
import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.RejectionPolicy;
import dev.weir.internal.Internals;
import dev.weir.internal.kernel.SimulatedWorkers;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Periodic;
import dev.weir.internal.simulation.Request;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import dev.weir.internal.time.Clock;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

/** The findings as a classifier, on workloads drawn from a seed. It prints the figures that the manual gives. */
class DrawnFindingsTest {

    @ParameterizedTest
    @EnumSource
    void aHealthyWorkloadRaisesNothing(Healthy workload) {
        List<String> alarms = Draw.seeds(5)
                .boxed()
                .flatMap(seed -> workload.watch(seed).episodes.stream().map(episode -> "seed " + seed + ": " + episode))
                .toList();

        System.out.printf("%s: %d findings in %d workloads%n", workload, alarms.size(), Draw.seeds(5).count());
        assertThat(alarms).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aSickWorkloadIsNamedOnceAndInTime(Sick workload) {
        var toRaise = new LongSummaryStatistics();
        var toClear = new LongSummaryStatistics();
        List<String> misses = new ArrayList<>();
        Draw.seeds(3).forEach(seed -> {
            Sick.Course course = workload.watch(seed);
            List<Watch.Episode> episodes = course.watch().episodes;
            Optional<Watch.Episode> right = course.watch().of(workload.kind).stream()
                    .filter(episode -> names(episode.first, Sick.CULPRIT) && episode.raisedAt >= Sick.START)
                    .findFirst();
            long raised = right.map(episode -> episode.raisedAt - Sick.START).orElse(Clock.NEVER);
            long cleared = episodes.stream().mapToLong(episode -> episode.clearedAt - course.end()).max().orElse(0);
            boolean once = episodes.stream().map(episode -> episode.first.kind()).distinct().count() == episodes.size();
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
                || 2 * finding.running().stream().filter(run -> run.name().equals(task)).count() > finding.running().size();
    }
}
