/** Delays that simulate the remote services that a real shop would call. */
@NullMarked
package dev.weir.demo.network;

import org.jspecify.annotations.NullMarked;
