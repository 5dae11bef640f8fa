package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.time.Clock;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The task name that a lasting finding gives as its cause, and since when. Another takes its place after leading for three seconds. */
final class MainCause {

    private static final long LEADS_FOR = TimeUnit.SECONDS.toNanos(3);

    private @Nullable String name;
    private @Nullable String candidate;
    private long candidateSince;

    /** What the finding gives as its beginning: {@code onset} if it is new, and later the last change of cause. */
    Instant since(@Nullable Finding current, @Nullable String leader, long onset, long now) {
        if (current == null) {
            set(leader);
            return Clock.toInstant(onset);
        }
        return isReplacedBy(leader, now) ? Clock.toInstant(candidateSince) : current.since();
    }

    void set(@Nullable String leader) {
        name = leader;
        candidate = null;
    }

    boolean hasCandidate() {
        return candidate != null;
    }

    boolean isReplacedBy(@Nullable String leader, long now) {
        if (leader == null || leader.equals(name)) {
            candidate = null;
        } else if (!leader.equals(candidate)) {
            candidate = leader;
            candidateSince = now;
        } else if (now - candidateSince >= LEADS_FOR) {
            set(leader);
            return true;
        }
        return false;
    }
}
