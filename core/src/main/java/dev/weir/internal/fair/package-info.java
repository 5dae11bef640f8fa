/** Fair sharing between groups and priorities. */
@NullMarked
package dev.weir.internal.fair;

import org.jspecify.annotations.NullMarked;
