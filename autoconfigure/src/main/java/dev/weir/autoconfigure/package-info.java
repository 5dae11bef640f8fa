/** Spring Boot auto-configuration for Weir's pools. */
@NullMarked
package dev.weir.autoconfigure;

import org.jspecify.annotations.NullMarked;
