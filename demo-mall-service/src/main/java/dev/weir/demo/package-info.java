/** A small shop that uses Weir as any application would. */
@NullMarked
package dev.weir.demo;

import org.jspecify.annotations.NullMarked;
