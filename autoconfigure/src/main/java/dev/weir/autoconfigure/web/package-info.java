/** Runs Spring MVC's requests as calls of a pool, tells pools their user, and answers a pool's refusal. */
@NullMarked
package dev.weir.autoconfigure.web;

import org.jspecify.annotations.NullMarked;
