/** What a task carries from one thread to another. */
@NullMarked
package dev.weir.internal.context;

import org.jspecify.annotations.NullMarked;
