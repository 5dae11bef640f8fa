package dev.weir.autoconfigure.notifications;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a channel sends, and when. It is not thread-safe, and is given the time in nanoseconds.
 *
 * <p>Each event is in the backlog, in the current message, delivered, or counted as lost. The current message does not
 * change between attempts, and the next is made only when it is done with, so events arrive in order.
 *
 * <p>The gap between requests grows while events keep coming or attempts fail. A finding that its pool has not raised
 * lately is <i>new</i>, and waits only for the least gap and for any time that the receiver asked for.
 */
final class Outbox {

    static final int CAPACITY = 1000;
    static final int ATTEMPTS = 6;

    private final Pacing pacing;
    private final Deque<Event> backlog = new ArrayDeque<>();
    private @Nullable Message current;
    private int attempts;
    private long lost;

    private long firstEventAt;
    private long lastEventAt;
    private long gap;
    private long gapEndsAt;
    private long leastGapEndsAt;
    private boolean failing;

    /** When each pool last raised each kind, for as long as that is lately. */
    private final Map<List<String>, Long> raisedAt = new HashMap<>();

    /** When the backlog's first new finding came, or null if it has none. */
    private @Nullable Long newFindingAt;

    /** Whether a new finding has come since the last attempt began. */
    private boolean retryEarly;

    Outbox(Pacing pacing, long now) {
        this.pacing = pacing;
        this.gapEndsAt = now;
        this.leastGapEndsAt = now;
    }

    /** A full backlog drops its oldest event, since the newest say how things stand. */
    void add(Event event, long now) {
        if (backlog.isEmpty()) {
            firstEventAt = now;
            if (current == null && now - gapEndsAt >= gap) {
                gap = 0; // The channel has been idle for as long again as it had to be.
            }
        } else if (backlog.size() == CAPACITY) {
            backlog.removeFirst();
            lost++;
        }
        backlog.addLast(event);
        lastEventAt = now;
        if (event instanceof Event.OfFinding finding && finding.raised() && recordRaise(finding, now)) {
            newFindingAt = requireNonNullElse(newFindingAt, now);
            retryEarly = true;
        }
    }

    /** Returns whether the finding is new. */
    private boolean recordRaise(Event finding, long now) {
        raisedAt.values().removeIf(time -> now - time >= pacing.maxGap().toNanos());
        return raisedAt.put(List.of(finding.pool(), finding.kind()), now) == null;
    }

    /** The events that are neither delivered nor lost. */
    int size() {
        return backlog.size() + (current == null ? 0 : current.events().size());
    }

    /** Whether this is the gap after an attempt that did not deliver. */
    boolean isBackingOff(long now) {
        return failing && now - gapEndsAt < 0;
    }

    /** Zero or less if a message is due. */
    long nanosUntilDue(long now) {
        if (current != null) {
            return (retryEarly ? leastGapEndsAt : gapEndsAt) - now;
        }
        if (backlog.isEmpty()) {
            return Long.MAX_VALUE;
        }
        long gathering = Math.min(
                lastEventAt - now + pacing.quiet().toNanos(),
                firstEventAt - now + pacing.maxGathering().toNanos());
        if (newFindingAt == null) {
            return Math.max(gathering, gapEndsAt - now);
        }
        return Math.max(Math.min(gathering, newFindingAt - now + pacing.minGap().toNanos()), leastGapEndsAt - now);
    }

    /** The message to attempt. The outbox must not be empty, and {@link #attempted} must follow. */
    Message next() {
        retryEarly = false;
        if (current == null) {
            current = new Message(UUID.randomUUID(), List.copyOf(backlog), lost);
            backlog.clear();
            attempts = 0;
            if (newFindingAt != null) {
                newFindingAt = null;
                gap = 0; // If this message fails, its retries do not inherit the gap of earlier ones.
            }
        }
        return current;
    }

    /** Returns whether the message is done with: delivered, or dropped. */
    boolean attempted(Result result, long now) {
        Message message = requireNonNull(current);
        // A retry that a new finding brought forward is an extra one, so many findings do not use up the attempts.
        if (attempts == 0 || now - gapEndsAt >= 0) {
            attempts++;
        }
        gap = Math.min(
                Math.max(2 * gap, pacing.minGap().toNanos()), pacing.maxGap().toNanos());
        gapEndsAt = now + Math.max(gap, result.retryAfter().toNanos());
        leastGapEndsAt =
                now + Math.max(pacing.minGap().toNanos(), result.retryAfter().toNanos());
        failing = result.status() != Result.Status.DELIVERED;
        if (result.status() == Result.Status.FAILED && attempts < ATTEMPTS) {
            return false;
        }
        lost += failing ? message.events().size() : -message.lost();
        current = null;
        return true;
    }
}
