/** The JMH benchmarks, one class for each family of loads, and the pools that they run on. */
@NullMarked
package dev.weir.benchmarks.loads;

import org.jspecify.annotations.NullMarked;
