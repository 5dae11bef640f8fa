/** Puts the parts together behind the API. */
@NullMarked
package dev.weir.internal.pool;

import org.jspecify.annotations.NullMarked;
