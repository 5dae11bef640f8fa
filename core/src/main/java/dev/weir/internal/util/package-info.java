/** Small helpers that know nothing of pools. */
@NullMarked
package dev.weir.internal.util;

import org.jspecify.annotations.NullMarked;
