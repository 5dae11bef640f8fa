/** Finds cycles of waits, and breaks them. */
@NullMarked
package dev.weir.internal.rescue;

import org.jspecify.annotations.NullMarked;
