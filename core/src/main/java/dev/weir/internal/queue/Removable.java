package dev.weir.internal.queue;

import org.jspecify.annotations.Nullable;

/** An item that remembers where it is, so that it can leave a {@link SegmentQueue} out of turn in constant time. */
public abstract class Removable {

    /** The segment while the item is queued. At other times the subclass may keep something of its own here. */
    protected @Nullable Object whereabouts;
}
