/** When to spin or yield, and when that does not pay. */
@NullMarked
package dev.weir.internal.spin;

import org.jspecify.annotations.NullMarked;
