/** The product page: six lookups in parallel, under one deadline. */
@NullMarked
package dev.weir.demo.product;

import org.jspecify.annotations.NullMarked;
