/** Orders: saved at once, and processed in the background in each customer's order. */
@NullMarked
package dev.weir.demo.order;

import org.jspecify.annotations.NullMarked;
