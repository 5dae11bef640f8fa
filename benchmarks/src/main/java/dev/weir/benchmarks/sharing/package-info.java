/** Fair sharing on real threads, under open-loop arrivals. */
@NullMarked
package dev.weir.benchmarks.sharing;

import org.jspecify.annotations.NullMarked;
