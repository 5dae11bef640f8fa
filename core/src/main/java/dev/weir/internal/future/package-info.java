/** The futures that a pool hands out, and the ones that it is handed. */
@NullMarked
package dev.weir.internal.future;

import org.jspecify.annotations.NullMarked;
