/** Order by key. */
@NullMarked
package dev.weir.internal.serial;

import org.jspecify.annotations.NullMarked;
