/** Wires a pool together, behind the API. */
@NullMarked
package dev.weir.internal;

import org.jspecify.annotations.NullMarked;
