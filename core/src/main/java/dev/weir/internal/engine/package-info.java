/** Admission, workers and the run state. */
@NullMarked
package dev.weir.internal.engine;

import org.jspecify.annotations.NullMarked;
