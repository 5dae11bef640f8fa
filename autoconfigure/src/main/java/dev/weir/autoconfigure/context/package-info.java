/** Carries tracing, logins and other thread-bound context into tasks. */
@NullMarked
package dev.weir.autoconfigure.context;

import org.jspecify.annotations.NullMarked;
