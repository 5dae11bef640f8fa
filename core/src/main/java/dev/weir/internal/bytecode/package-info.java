/** Reads from a class file what reflection does not tell: where lambdas are made, and where exceptions are caught. */
@NullMarked
package dev.weir.internal.bytecode;

import org.jspecify.annotations.NullMarked;
