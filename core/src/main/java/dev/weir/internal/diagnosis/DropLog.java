package dev.weir.internal.diagnosis;

import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.internal.task.Host;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Logs how many tasks were dropped with nothing thrown to their submitters, in one line every ten seconds at most. */
final class DropLog {

    private static final long EVERY = TimeUnit.SECONDS.toNanos(10);
    private static final List<Outcome> DROPS = List.of(Outcome.DISCARDED, Outcome.EVICTED, Outcome.EXPIRED);

    private final Host host;
    private Map<Outcome, Long> logged = Map.of();
    private long notBefore;

    DropLog(Host host) {
        this.host = host;
    }

    /** Logs the line if it is due by {@code time}, and tells whether one is still to come. */
    boolean summarise(long time) {
        Map<Outcome, Long> counts = host.statistics().outcomes();
        String line = DROPS.stream()
                .filter(outcome -> unlogged(counts, outcome) > 0)
                .map(outcome -> unlogged(counts, outcome) + " " + PoolSetting.spell(outcome))
                .collect(Collectors.joining(", "));
        if (line.isEmpty() || time < notBefore) {
            return !line.isEmpty();
        }
        logged = counts;
        notBefore = Clock.after(time, EVERY);
        host.log().warn("tasks were dropped: " + line);
        return false;
    }

    private long unlogged(Map<Outcome, Long> counts, Outcome outcome) {
        return counts.getOrDefault(outcome, 0L) - logged.getOrDefault(outcome, 0L);
    }
}
