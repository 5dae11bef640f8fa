package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import org.jspecify.annotations.Nullable;

/** Looks for one kind of finding. It is given the time, and called by one thread at a time. */
interface Symptom {

    /** The finding as it now stands, or null if the pool does not have it. */
    @Nullable
    Finding check(long now, @Nullable Finding standing);
}
