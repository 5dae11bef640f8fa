package dev.weir.autoconfigure.registry;

import dev.weir.ManagedExecutor;
import java.util.List;
import java.util.function.Predicate;

/** Tells whether several pools are without work at the same moment. */
public final class Quiescence {

    private Quiescence() {}

    /**
     * The pools are checked one by one, so a chain of tasks could pass from one not yet seen to one already seen. That
     * takes a submission, so equal counts before and after the check rule it out. The first check only avoids the
     * snapshots while a pool is busy.
     */
    public static boolean together(List<ManagedExecutor> pools, Predicate<ManagedExecutor> isQuiet) {
        if (!pools.stream().allMatch(isQuiet)) {
            return false;
        }
        long submitted = submitted(pools);
        return pools.stream().allMatch(isQuiet) && submitted(pools) == submitted;
    }

    private static long submitted(List<ManagedExecutor> pools) {
        return pools.stream()
                .mapToLong(pool -> pool.snapshot().tasks().submitted())
                .sum();
    }
}
