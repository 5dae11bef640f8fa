/** A pool's log, and the MDC. */
@NullMarked
package dev.weir.internal.log;

import org.jspecify.annotations.NullMarked;
