/** Sends {@code @Async}, {@code @Scheduled} and MVC work to a pool that is named, and keeps the rest where it was. */
@NullMarked
package dev.weir.autoconfigure.routing;

import org.jspecify.annotations.NullMarked;
