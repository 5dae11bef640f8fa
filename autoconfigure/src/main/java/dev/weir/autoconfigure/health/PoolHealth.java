package dev.weir.autoconfigure.health;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSetting;
import dev.weir.PoolSnapshot;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The health of the pools. Findings leave it UP, because restarting an overloaded instance moves its load to the rest.
 * Only a stall that outlasts its pool's {@code down-after-stall} makes it DOWN.
 *
 * @param details an entry for each pool that has a finding
 */
record PoolHealth(String status, Map<String, Object> details) {

    static PoolHealth of(List<ManagedExecutor> pools, Instant now) {
        boolean down = false;
        Map<String, Object> details = new LinkedHashMap<>();
        for (ManagedExecutor pool : pools) {
            PoolSnapshot snapshot = pool.snapshot();
            down |= snapshot.isDown(now);
            if (!snapshot.findings().isEmpty()) {
                List<Entry> findings =
                        snapshot.findings().stream().map(Entry::of).toList();
                details.put(pool.name(), new Pool(status(snapshot.isDown(now)), findings));
            }
        }
        return new PoolHealth(status(down), details);
    }

    private static String status(boolean down) {
        return down ? "DOWN" : "UP";
    }

    record Pool(String status, List<Entry> findings) {}

    /** A finding without its stack frames, which health never shows. */
    record Entry(String kind, String since, String evidence, String advice) {

        static Entry of(Finding finding) {
            return new Entry(
                    PoolSetting.spell(finding.kind()),
                    finding.since().toString(),
                    finding.evidence(),
                    finding.advice());
        }
    }
}
