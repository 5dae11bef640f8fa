/** The page that a browser gets from the {@code executors} endpoint. */
@NullMarked
package dev.weir.autoconfigure.dashboard;

import org.jspecify.annotations.NullMarked;
