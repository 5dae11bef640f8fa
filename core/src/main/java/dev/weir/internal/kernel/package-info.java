/** Capacity, dispatch, workers and run state. */
@NullMarked
package dev.weir.internal.kernel;

import org.jspecify.annotations.NullMarked;
