/** Where threads come from. */
@NullMarked
package dev.weir.internal.threads;

import org.jspecify.annotations.NullMarked;
