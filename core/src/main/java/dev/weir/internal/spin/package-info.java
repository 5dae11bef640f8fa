/** Short waits before parking. */
@NullMarked
package dev.weir.internal.spin;

import org.jspecify.annotations.NullMarked;
