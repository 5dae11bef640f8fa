package dev.weir.benchmarks;

import java.util.HashMap;
import java.util.Map;

/**
 * One row of a table: a JMH benchmark with its parameters.
 *
 * @param operations what one call of the benchmark counts for
 */
record Load(String name, String benchmark, int submitters, int operations, Map<String, String> parameters) {

    /** A load whose name, such as {@code execute 4:8}, ends in its submitters and its pool's threads. */
    static Load of(String name, Class<?> family, String method, int submitters, int threads) {
        return new Load(
                name + " " + submitters + ":" + threads,
                family.getName() + "." + method,
                submitters,
                1,
                Map.of("threads", Integer.toString(threads)));
    }

    /** Each call handles this many tasks, and counts for as many. */
    Load sized(int size) {
        return with("size", size).counting(size);
    }

    Load counting(int count) {
        return new Load(name, benchmark, submitters, count, parameters);
    }

    Load with(String parameter, Object value) {
        var changed = new HashMap<>(parameters);
        changed.put(parameter, value.toString());
        return new Load(name, benchmark, submitters, operations, changed);
    }

    Load noted(String note) {
        return new Load(name + ", " + note, benchmark, submitters, operations, parameters);
    }
}
