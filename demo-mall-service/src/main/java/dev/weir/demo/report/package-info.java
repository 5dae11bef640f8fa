/** Reports for the tenants that sell through the shop. The pool {@code reports} limits their requests. */
@NullMarked
package dev.weir.demo.report;

import org.jspecify.annotations.NullMarked;
