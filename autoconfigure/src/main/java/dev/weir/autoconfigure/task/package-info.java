/** Pools as Spring's task executors and schedulers. */
@NullMarked
package dev.weir.autoconfigure.task;

import org.jspecify.annotations.NullMarked;
