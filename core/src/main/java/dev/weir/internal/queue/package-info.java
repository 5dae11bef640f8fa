/** The lock-free queue. */
@NullMarked
package dev.weir.internal.queue;

import org.jspecify.annotations.NullMarked;
