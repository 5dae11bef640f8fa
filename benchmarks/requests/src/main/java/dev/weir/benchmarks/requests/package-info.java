/** Measures the key {@code requests} on an unchanged controller, beside no guard and Resilience4j's bulkheads. */
@NullMarked
package dev.weir.benchmarks.requests;

import org.jspecify.annotations.NullMarked;
