/** The list of an application's pools, and the one way to change them while it runs. */
@NullMarked
package dev.weir.autoconfigure.registry;

import org.jspecify.annotations.NullMarked;
