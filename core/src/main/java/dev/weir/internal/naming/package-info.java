/** What a task's class tells: its name, and what it wraps. */
@NullMarked
package dev.weir.internal.naming;

import org.jspecify.annotations.NullMarked;
