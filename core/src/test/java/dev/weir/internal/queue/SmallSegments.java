package dev.weir.internal.queue;

/** For Lincheck, which takes the search of a full-sized segment for a loop that never ends. */
public final class SmallSegments {

    private SmallSegments() {}

    public static SegmentQueue queue() {
        return new SegmentQueue(2, () -> {});
    }
}
