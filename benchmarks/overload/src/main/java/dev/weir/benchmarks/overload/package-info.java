/** The demo's product page over HTTP, from half its capacity to ten times it, on Weir and on Spring's executor. */
@NullMarked
package dev.weir.benchmarks.overload;

import org.jspecify.annotations.NullMarked;
