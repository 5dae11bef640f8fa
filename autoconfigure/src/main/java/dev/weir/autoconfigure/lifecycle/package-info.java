/** Drains the pools when the application stops. */
@NullMarked
package dev.weir.autoconfigure.lifecycle;

import org.jspecify.annotations.NullMarked;
