package dev.weir.internal.monitor;

import dev.weir.Finding;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks for the cause of one kind of finding. It is given the time, and called by one thread at a time. */
interface Detector {

    /** For a cause that comes and goes with the load. */
    long LONG_HOLD = TimeUnit.SECONDS.toNanos(10);

    long SHORT_HOLD = TimeUnit.SECONDS.toNanos(3);

    /**
     * The finding as it now stands, or null if its cause is not there now.
     *
     * @param watchedSince when the process last resumed from a pause; time before that is no fault of the pool's
     */
    @Nullable
    Finding check(long now, long watchedSince, @Nullable Finding current);

    /** For how long the finding stays after its cause has gone. See {@link Alarm}. */
    default long hold() {
        return 0;
    }
}
