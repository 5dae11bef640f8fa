/** Runs the methods that are {@link dev.weir.Limited} as calls of a pool. */
@NullMarked
package dev.weir.autoconfigure.limited;

import org.jspecify.annotations.NullMarked;
