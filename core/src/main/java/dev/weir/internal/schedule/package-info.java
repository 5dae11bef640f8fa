/** Delayed and periodic tasks. */
@NullMarked
package dev.weir.internal.schedule;

import org.jspecify.annotations.NullMarked;
