package dev.weir.internal.util;

import java.util.AbstractCollection;
import java.util.Collection;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;

/** A read-only view of two concurrent collections as one. */
public final class Concatenation<T> extends AbstractCollection<T> {

    private final Collection<T> first;
    private final Collection<T> second;

    public Concatenation(Collection<T> first, Collection<T> second) {
        this.first = first;
        this.second = second;
    }

    @Override
    public int size() {
        return first.size() + second.size();
    }

    @Override
    public Iterator<T> iterator() {
        Iterator<T> head = first.iterator();
        Iterator<T> tail = second.iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return head.hasNext() || tail.hasNext();
            }

            @Override
            public T next() {
                return head.hasNext() ? head.next() : tail.next();
            }
        };
    }

    /** A stream must not rely on the size, which may change under it. */
    @Override
    public Spliterator<T> spliterator() {
        return Spliterators.spliteratorUnknownSize(iterator(), Spliterator.CONCURRENT);
    }
}
