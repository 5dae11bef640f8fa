/** The queue of ready tasks. */
@NullMarked
package dev.weir.internal.queue;

import org.jspecify.annotations.NullMarked;
