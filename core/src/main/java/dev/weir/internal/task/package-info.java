/** The state machine that every task goes through. */
@NullMarked
package dev.weir.internal.task;

import org.jspecify.annotations.NullMarked;
