/** Admission control under a queue timeout. */
@NullMarked
package dev.weir.internal.overload;

import org.jspecify.annotations.NullMarked;
