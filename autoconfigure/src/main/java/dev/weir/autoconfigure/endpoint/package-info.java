/** The {@code executors} actuator endpoint, which shows the pools and changes them. */
@NullMarked
package dev.weir.autoconfigure.endpoint;

import org.jspecify.annotations.NullMarked;
