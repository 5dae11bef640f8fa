package dev.weir.frameworks;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What one run of an application did, from its start to the end of its close.
 *
 * @param results sorted
 * @param threads those on which the results were noted, without their numbers
 * @param warnings the lines at WARN and ERROR
 * @param findings those that any pool raised
 */
public record Observed(
        List<String> results,
        Set<String> threads,
        List<String> warnings,
        List<String> findings,
        Duration timeToClose) {}
