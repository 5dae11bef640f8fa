/** The immutable values behind the API's snapshots, findings and diagnoses. */
@NullMarked
package dev.weir.internal.snapshot;

import org.jspecify.annotations.NullMarked;
