package dev.weir.autoconfigure.registry;

import dev.weir.Diagnosis.FailureGroup;
import dev.weir.ManagedExecutor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Tells which tasks have failed since it was last asked. Tests share an application, so each failure is told once. */
final class NewFailures {

    private Map<Kind, Long> told = Map.of();

    private record Kind(String pool, String task, String exception, List<StackTraceElement> site) {}

    /** One description for each kind of failure, with its stack trace. */
    synchronized List<String> take(List<ManagedExecutor> pools) {
        Map<Kind, Long> counts = new HashMap<>();
        List<String> failures = new ArrayList<>();
        for (ManagedExecutor pool : pools) {
            for (FailureGroup group : pool.diagnose().failures()) {
                var kind = new Kind(
                        pool.name(),
                        group.taskName(),
                        group.exception(),
                        group.stack().stream().limit(1).toList());
                counts.put(kind, group.count());
                long times = group.count() - told.getOrDefault(kind, 0L);
                if (times > 0) {
                    failures.add(describe(pool, group, times));
                }
            }
        }
        told = counts;
        return failures;
    }

    private static String describe(ManagedExecutor pool, FailureGroup group, long times) {
        return "Task '" + group.taskName() + "' of pool '" + pool.name() + "' failed"
                + (times == 1 ? "" : " " + times + " times") + " with " + group.exception()
                + (group.message() == null ? "" : ": " + group.message())
                + group.stack().stream().map(frame -> "\n\tat " + frame).collect(Collectors.joining());
    }
}
