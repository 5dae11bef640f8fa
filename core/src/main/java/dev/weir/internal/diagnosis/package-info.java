/** Findings and advice, worked out off the task path. */
@NullMarked
package dev.weir.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
