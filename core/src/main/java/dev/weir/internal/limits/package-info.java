/** Time limits on waiting and running. */
@NullMarked
package dev.weir.internal.limits;

import org.jspecify.annotations.NullMarked;
