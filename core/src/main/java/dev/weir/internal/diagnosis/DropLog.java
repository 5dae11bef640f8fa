package dev.weir.internal.diagnosis;

import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.internal.task.Host;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Logs how many tasks were dropped with nothing thrown to their submitters, in one line every ten seconds at most. */
final class DropLog {

    private static final long EVERY = TimeUnit.SECONDS.toNanos(10);
    private static final List<Outcome> DROPS = List.of(Outcome.DISCARDED, Outcome.EVICTED, Outcome.EXPIRED);

    private final Host host;
    private final Map<Outcome, Long> logged = new ConcurrentHashMap<>();
    private long notBefore;

    DropLog(Host host) {
        this.host = host;
    }

    boolean hasUnlogged() {
        for (Outcome drop : DROPS) {
            if (unlogged(drop) > 0) {
                return true;
            }
        }
        return false;
    }

    /** Logs the line if it is due by {@code time}. One thread at a time. */
    void summarise(long time) {
        if (time < notBefore || !hasUnlogged()) {
            return;
        }
        notBefore = Clock.after(time, EVERY);
        var line = new StringJoiner(", ", "tasks were dropped: ", "");
        for (Outcome drop : DROPS) {
            long count = unlogged(drop);
            if (count > 0) {
                logged.merge(drop, count, Long::sum);
                line.add(count + " " + PoolSetting.spell(drop));
            }
        }
        host.log().warn(line.toString());
    }

    private long unlogged(Outcome drop) {
        return host.statistics().count(drop) - logged.getOrDefault(drop, 0L);
    }
}
