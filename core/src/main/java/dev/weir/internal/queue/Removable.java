package dev.weir.internal.queue;

import org.jspecify.annotations.Nullable;

/** An item that remembers where it is, so that it can leave a {@link SegmentQueue} out of turn in constant time. */
public abstract class Removable {

    /** The segment while the item is queued, and its link while in an {@link Inbox}. At other times, the subclass's. */
    protected @Nullable Object location;
}
