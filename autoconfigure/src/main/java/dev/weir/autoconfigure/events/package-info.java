/** The pools' findings as application events. */
@NullMarked
package dev.weir.autoconfigure.events;

import org.jspecify.annotations.NullMarked;
