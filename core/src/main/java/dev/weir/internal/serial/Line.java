package dev.weir.internal.serial;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.task.Task;
import java.util.ArrayDeque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one key: a head, and the parked tasks behind it. A line closes for good when it has no head.
 *
 * <p>A place is claimed under the line's lock, so the order of the line is the order of acceptance. The head leaves only
 * when it has stopped running or will never start, so no two of its tasks overlap.
 */
final class Line {

    enum Entry {
        FIRST,
        BEHIND,
        FULL,
        /** The key needs a new line. */
        CLOSED
    }

    private volatile boolean closed;

    // Guarded by this.
    private @Nullable Task head;
    private @Nullable ArrayDeque<Task> behind;
    private int withdrawn;

    synchronized Entry enter(Task task, Engine engine) {
        if (closed) {
            return Entry.CLOSED;
        }
        if (head == null) {
            if (!engine.tryClaim(task)) {
                closed = true;
                return Entry.FULL;
            }
            head = task;
            return Entry.FIRST;
        }
        if (engine.tryClaimParked(task, 0) < 0) {
            return Entry.FULL;
        }
        if (behind == null) {
            behind = new ArrayDeque<>();
        }
        behind.add(task);
        return Entry.BEHIND;
    }

    /** Returns the new head, if the task was the old one. Should that be cancelled meanwhile, it leaves in its turn. */
    synchronized @Nullable Task leave(Task task) {
        if (task != head) {
            // Taking each out at once would make cancelling a whole line quadratic.
            if (behind != null && ++withdrawn > behind.size() / 2) {
                behind.removeIf(each -> !each.isParked());
                withdrawn = 0;
            }
            return null;
        }
        do {
            head = behind == null ? null : behind.poll();
        } while (head != null && !head.isParked());
        if (head == null) {
            behind = null;
            closed = true;
        }
        return head;
    }

    synchronized @Nullable Task head() {
        return head;
    }

    boolean isClosed() {
        return closed;
    }

    synchronized void visit(Predicate<Task> visitor) {
        if (head != null && visitor.test(head) && behind != null) {
            for (Task task : behind) {
                if (!visitor.test(task)) {
                    return;
                }
            }
        }
    }
}
