package dev.weir.internal.monitor;

import dev.weir.Finding;
import org.jspecify.annotations.Nullable;

/** Looks for one kind of finding. It is given the time, and called by one thread at a time. */
interface Detector {

    /**
     * The finding as it now stands, or null if the pool does not have it.
     *
     * @param watchedSince when the process last resumed from a pause; time before that is no fault of the pool's
     */
    @Nullable
    Finding check(long now, long watchedSince, @Nullable Finding current);
}
