/** Reads pools from configuration as people type it. */
@NullMarked
package dev.weir.autoconfigure.properties;

import org.jspecify.annotations.NullMarked;
