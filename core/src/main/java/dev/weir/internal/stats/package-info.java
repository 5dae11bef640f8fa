/** Counts and histograms by task name. */
@NullMarked
package dev.weir.internal.stats;

import org.jspecify.annotations.NullMarked;
