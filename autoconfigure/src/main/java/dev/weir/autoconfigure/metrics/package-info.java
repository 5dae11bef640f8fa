/** The pools' numbers in Micrometer, and their histograms in Prometheus. */
@NullMarked
package dev.weir.autoconfigure.metrics;

import org.jspecify.annotations.NullMarked;
