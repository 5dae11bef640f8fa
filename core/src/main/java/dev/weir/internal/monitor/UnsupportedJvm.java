package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.task.PoolServices;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** The finding of a pool that cannot read the JDK's futures. It is known at start-up, and never clears. */
final class UnsupportedJvm {

    private UnsupportedJvm() {}

    /** Logs the finding, if there is one. */
    static List<Finding> check(PoolServices pool, @Nullable String problem) {
        if (problem == null) {
            return List.of();
        }
        var finding = new FindingValues(
                pool.name(),
                Finding.Kind.UNSUPPORTED_JVM,
                Instant.now(),
                "On Java " + Runtime.version()
                        + ", Weir cannot see into the tasks of CompletableFuture.supplyAsync(fn, pool) and its stages: "
                        + problem
                        + ". Their failures are not logged, and a full pool refuses them instead of dropping them.",
                Advice.OWN_SUPPLY_ASYNC.text,
                List.of(),
                List.of());
        pool.log().write(Level.ERROR, finding.evidence() + " " + finding.advice());
        return List.of(finding);
    }
}
