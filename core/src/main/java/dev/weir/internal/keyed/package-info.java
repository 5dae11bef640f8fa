/** Order by key. */
@NullMarked
package dev.weir.internal.keyed;

import org.jspecify.annotations.NullMarked;
