/** The pools' findings in the health endpoint. */
@NullMarked
package dev.weir.autoconfigure.health;

import org.jspecify.annotations.NullMarked;
