package dev.weir.benchmarks;

import dev.weir.benchmarks.loads.Pool;
import java.util.List;
import java.util.function.Predicate;

/**
 * Loads to measure on pools.
 *
 * @param title ends in the unit
 * @param pools the one under test, then its peers
 * @param scaling whether the rows are one load at growing sizes, to be compared with each other
 */
record Table(String title, Measure measure, List<Pool> pools, List<Load> loads, boolean scaling) {

    static Table of(String title, Measure measure, List<Pool> pools, Load... loads) {
        return new Table(title, measure, pools, List.of(loads), false);
    }

    static Table scaling(String title, List<Pool> pools, Load... loads) {
        return new Table(title, Measure.THROUGHPUT, pools, List.of(loads), true);
    }

    Table only(Predicate<Pool> pool, Predicate<Load> load) {
        return new Table(
                title,
                measure,
                pools.stream().filter(pool).toList(),
                loads.stream().filter(load).toList(),
                scaling);
    }
}
