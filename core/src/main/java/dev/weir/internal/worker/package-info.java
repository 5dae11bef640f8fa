/** The state of a thread that works for a pool. */
@NullMarked
package dev.weir.internal.worker;

import org.jspecify.annotations.NullMarked;
