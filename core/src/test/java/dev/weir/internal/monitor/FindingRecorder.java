package dev.weir.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding;
import dev.weir.Finding.Kind;
import dev.weir.PoolBuilder;
import dev.weir.internal.Internals;
import dev.weir.internal.kernel.SimulatedWorkers;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a simulated pool's monitor on that pool's timer, and records each finding. */
final class FindingRecorder {

    /** One finding, from when it was raised. */
    static final class Episode {
        final Finding first;
        final long raisedAt;
        Finding last;
        long clearedAt = Clock.NEVER;

        Episode(Finding first, long raisedAt) {
            this.first = first;
            this.raisedAt = raisedAt;
        }

        @Override
        public String toString() {
            return "%s from %.1f s to %.1f s: %s"
                    .formatted(first.kind(), raisedAt / 1e9, clearedAt / 1e9, first.evidence());
        }
    }

    final List<Episode> episodes = new ArrayList<>();

    private final Map<Kind, Episode> standing = new EnumMap<>(Kind.class);

    FindingRecorder(Simulation simulation) {
        HealthMonitor monitor = Internals.monitorOf(simulation.pool);
        new SimulatedWorkers(Internals.kernelOf(simulation.pool))
                .timer()
                .add(now -> monitor.run(now, check -> {
                    check.run();
                    record(monitor.findings(), now);
                }));
    }

    private void record(List<Finding> findings, long now) {
        for (Finding finding : findings) {
            if (!standing.containsKey(finding.kind())) {
                episodes.add(new Episode(finding, now));
                standing.put(finding.kind(), episodes.get(episodes.size() - 1));
            }
            standing.get(finding.kind()).last = finding;
        }
        for (Kind kind : List.copyOf(standing.keySet())) {
            if (findings.stream().noneMatch(finding -> finding.kind() == kind)) {
                standing.remove(kind).clearedAt = now;
            }
        }
    }

    /** Runs a scenario on a new pool until this time. */
    static FindingRecorder of(long seed, Consumer<PoolBuilder> settings, long until, Consumer<Simulation> scenario) {
        return Simulation.of(seed, settings, simulation -> {
            var recorder = new FindingRecorder(simulation);
            scenario.accept(simulation);
            simulation.runUntil(until);
            return recorder;
        });
    }

    List<Episode> of(Kind kind) {
        return episodes.stream().filter(episode -> episode.first.kind() == kind).toList();
    }

    Episode only(Kind kind) {
        assertThat(of(kind)).as("%s among %s", kind, episodes).hasSize(1);
        return of(kind).get(0);
    }
}
