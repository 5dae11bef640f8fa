package dev.weir.internal.queue;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A doubly linked list whose elements bring their own nodes, so that adding needs no memory and any element leaves in constant time. It is not thread-safe. */
public final class IntrusiveList<T> {

    private @Nullable Node<T> first;
    private @Nullable Node<T> last;
    private int size;

    public int size() {
        return size;
    }

    public @Nullable T first() {
        return first == null ? null : first.element;
    }

    /** The first of a list that is not empty. */
    public T element() {
        return Objects.requireNonNull(first).element;
    }

    /** The last of a list that is not empty. */
    public T last() {
        return Objects.requireNonNull(last).element;
    }

    @SuppressWarnings("NullAway") // The stream ends before null.
    public Stream<T> stream() {
        return Stream.iterate(first, Objects::nonNull, node -> node.next).map(node -> node.element);
    }

    public void addLast(Node<T> node) {
        link(last, node);
        link(node, null);
        node.linked = true;
        size++;
    }

    public void remove(Node<T> node) {
        link(node.previous, node.next);
        node.previous = null;
        node.next = null;
        node.linked = false;
        size--;
    }

    private void link(@Nullable Node<T> before, @Nullable Node<T> after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }

    /** A node is in at most one list. */
    public static final class Node<T> {
        private final T element;
        private @Nullable Node<T> previous;
        private @Nullable Node<T> next;
        private boolean linked;

        public Node(T element) {
            this.element = element;
        }

        public boolean isLinked() {
            return linked;
        }

        /** The element after this node's. */
        public @Nullable T following() {
            return next == null ? null : next.element;
        }
    }
}
