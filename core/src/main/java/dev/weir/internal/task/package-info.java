/** One task from acceptance to its outcome: state, context, logging. Every pool type shares this. */
@NullMarked
package dev.weir.internal.task;

import org.jspecify.annotations.NullMarked;
