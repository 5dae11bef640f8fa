/** Admission control under a queue timeout or deadlines. */
@NullMarked
package dev.weir.internal.overload;

import org.jspecify.annotations.NullMarked;
