/** Deadlines, and time limits on waiting and running. */
@NullMarked
package dev.weir.internal.timeout;

import org.jspecify.annotations.NullMarked;
