/** The clock and the timer thread. */
@NullMarked
package dev.weir.internal.time;

import org.jspecify.annotations.NullMarked;
