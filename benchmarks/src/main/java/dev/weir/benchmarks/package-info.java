/** The runner: suites of tables, each a list of loads to measure on a list of pools. */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
