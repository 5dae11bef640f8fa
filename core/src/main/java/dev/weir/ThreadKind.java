package dev.weir;

/** What tasks run on. */
public enum ThreadKind {
    /** Operating system threads, reused from task to task. */
    PLATFORM,
    /** A fresh virtual thread for each task. Needs JDK 21. */
    VIRTUAL
}
