/** Finds cycles of waits, and breaks them. */
@NullMarked
package dev.weir.internal.deadlock;

import org.jspecify.annotations.NullMarked;
