/** The limit of an adaptive pool, and the recent load of any pool. */
@NullMarked
package dev.weir.internal.sizing;

import org.jspecify.annotations.NullMarked;
