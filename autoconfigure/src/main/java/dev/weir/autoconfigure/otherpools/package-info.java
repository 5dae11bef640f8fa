/** Thread pools that are not Weir's, read and resized through their public methods only. */
@NullMarked
package dev.weir.autoconfigure.otherpools;

import org.jspecify.annotations.NullMarked;
