package dev.weir.internal.keyed;

import dev.weir.internal.task.Task;
import dev.weir.internal.util.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one key, as a lock-free list: a head that has the <em>turn</em>, and deferred tasks behind it. A queue closes
 * for good when nobody is left to take the turn.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>One thread at a time passes the turn on: the one that ended the head. A task gets the turn by being made ready, which
 *       races with its withdrawal, so a withdrawn task either is skipped or passes the turn on itself.
 *   <li>Joining and closing race for the last node's link, so no task joins a closed queue.
 *   <li>A link only ever skips withdrawn tasks, and a skipped node keeps its own link for threads that are still on it.
 * </ul>
 */
final class SerialQueue {

    private static final Node CLOSED = new Node(null);

    /** What the queue is filed under. */
    final Object key;

    private volatile Node head;

    /** Where to start looking for the last node. A stale one costs a short walk. */
    private Node tail;

    /** Grows with the queue, so that a withdrawal takes constant time on average. A lost update only delays a sweep. */
    private int untilSweep;

    /** Whoever makes a queue holds its turn, on behalf of {@code first} if there is one. */
    SerialQueue(Object key, @Nullable Task first) {
        this.key = key;
        this.tail = new Node(first);
        this.head = tail;
    }

    /** Puts a deferred task at the end, unless the queue is closed. */
    boolean tryJoin(Task task) {
        var node = new Node(task);
        Node last = tail;
        while (last != CLOSED) {
            if (last.next != null) {
                last = after(last);
            } else if (last.relink(null, node)) {
                tail = node;
                return true;
            }
        }
        head = CLOSED; // The closer may not have got this far, and a key must never have two queues that look open.
        return false;
    }

    /** Gives the turn to the first task that can be made ready and returns it, or closes the queue and returns null. */
    @Nullable
    Task passTurn(Predicate<Task> makeReady) {
        for (Node passed = head; ; ) {
            passed.task = null;
            if (passed.next == null && passed.relink(null, CLOSED)) {
                head = CLOSED;
                return null;
            }
            Node node = after(passed);
            Task task = node.task;
            head = node; // First, since once the task is made ready, another thread can end it and come here.
            passed.next = passed; // Or a dead node in the old generation would keep all later ones alive.
            if (task != null && makeReady.test(task)) {
                return task;
            }
            passed = node;
        }
    }

    /** Notes that a deferred task was withdrawn, and now and then lets go of all such. */
    void noteWithdrawal() {
        if (--untilSweep > 0) {
            return;
        }
        int kept = 0;
        Node previous = head;
        for (Node node = previous.next; node != null && node != previous; node = previous.next) {
            if (!tryUnlinkIfWithdrawn(previous, node)) {
                previous = node;
                kept++;
            }
        }
        untilSweep = kept / 2;
    }

    /** Fails, harmlessly, if the turn has just passed {@code previous}, or if another sweep got here first. */
    private static boolean tryUnlinkIfWithdrawn(Node previous, Node node) {
        Node following = node.next;
        Task task = node.task;
        return following != null
                && following != node
                && task != null
                && !task.isDeferred()
                && previous.relink(node, following);
    }

    /** The task that has the turn, if any. */
    @Nullable
    Task head() {
        return head.task;
    }

    boolean isClosed() {
        return head == CLOSED;
    }

    /** Shows the visitor the waiting tasks in order, for as long as it returns true. */
    void visit(Predicate<Task> visitor) {
        for (Node node = head; ; node = after(node)) {
            Task task = node.task;
            if ((task != null && task.isWaiting() && !visitor.test(task)) || node.next == null) {
                return;
            }
        }
    }

    /** Where to go on from a node that has a link: its successor, or the head if the turn has passed it. */
    private Node after(Node node) {
        Node next = node.next;
        return next == null || next == node ? head : next;
    }

    private static final class Node {

        private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), "next", Node.class);

        /** Null once the turn has passed on, and in the first node of a queue that was made without a task. */
        @Nullable
        Task task;

        /** Null at the end of the queue; this node itself once the turn has passed it. */
        volatile @Nullable Node next;

        Node(@Nullable Task task) {
            this.task = task;
        }

        boolean relink(@Nullable Node expected, Node successor) {
            return NEXT.compareAndSet(this, expected, successor);
        }
    }
}
