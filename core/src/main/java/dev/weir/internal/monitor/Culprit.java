package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.time.Clock;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The task name that a lasting finding blames, and since when. Another takes its place after leading for three seconds. */
final class Culprit {

    private static final long LEADS_FOR = TimeUnit.SECONDS.toNanos(3);

    private @Nullable String name;
    private @Nullable String rival;
    private long rivalSince;

    /** What the finding gives as its beginning: {@code onset} if it is new, and later the last change of culprit. */
    Instant since(@Nullable Finding current, @Nullable String leader, long onset, long now) {
        if (current == null) {
            blame(leader);
            return Clock.toInstant(onset);
        }
        return isReplacedBy(leader, now) ? Clock.toInstant(rivalSince) : current.since();
    }

    void blame(@Nullable String leader) {
        name = leader;
        rival = null;
    }

    boolean hasRival() {
        return rival != null;
    }

    boolean isReplacedBy(@Nullable String leader, long now) {
        if (leader == null || leader.equals(name)) {
            rival = null;
        } else if (!leader.equals(rival)) {
            rival = leader;
            rivalSince = now;
        } else if (now - rivalSince >= LEADS_FOR) {
            blame(leader);
            return true;
        }
        return false;
    }
}
