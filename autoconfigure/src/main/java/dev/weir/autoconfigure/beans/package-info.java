/** Makes a bean of each configured pool, and finds the pools among the application's own beans. */
@NullMarked
package dev.weir.autoconfigure.beans;

import org.jspecify.annotations.NullMarked;
