/** Recognises the futures of the JDK and of other libraries in what is submitted. {@link dev.weir.internal.foreign.Foreign} is the only way in. */
@NullMarked
package dev.weir.internal.foreign;

import org.jspecify.annotations.NullMarked;
