/** The clock, the timer thread, and the threads that keep user code off it. */
@NullMarked
package dev.weir.internal.time;

import org.jspecify.annotations.NullMarked;
