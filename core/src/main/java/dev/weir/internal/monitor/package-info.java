/** Snapshots and findings. It reads the pool, and changes nothing. */
@NullMarked
package dev.weir.internal.monitor;

import org.jspecify.annotations.NullMarked;
