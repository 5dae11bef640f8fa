package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import dev.weir.internal.task.Host;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The finding of a pool that cannot read the JDK's futures. It is known at start-up, and never clears. */
public final class UnsupportedJvm {

    private UnsupportedJvm() {}

    /** Logs the finding, if there is one. */
    public static List<Finding> check(Host host, @Nullable String problem) {
        if (problem == null) {
            return List.of();
        }
        var finding = new Finding(
                host.name(),
                Finding.Kind.UNSUPPORTED_JVM,
                Instant.now(),
                "On Java " + Runtime.version()
                        + ", Weir cannot see into the tasks of CompletableFuture.supplyAsync(fn, pool) and its stages: "
                        + problem
                        + ". Their failures are not logged, and a full pool refuses them instead of dropping them.",
                "Include the module jdk.unsupported in the runtime, upgrade Weir, or use pool.supplyAsync(fn).",
                List.of(),
                List.of());
        host.log().error(finding.evidence() + " " + finding.advice());
        return List.of(finding);
    }
}
