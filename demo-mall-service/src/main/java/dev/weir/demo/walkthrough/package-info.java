/** A load to watch on the dashboard. A real service needs none of this. */
@NullMarked
package dev.weir.demo.walkthrough;

import org.jspecify.annotations.NullMarked;
