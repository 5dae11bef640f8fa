/** Named, bounded thread pools. Start at {@link dev.weir.ManagedExecutor}. */
@NullMarked
package dev.weir;

import org.jspecify.annotations.NullMarked;
