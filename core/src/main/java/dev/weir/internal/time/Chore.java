package dev.weir.internal.time;

/** Work for a {@link Timekeeper}. It is brief, runs no user code, and may be called earlier than it asked. */
@FunctionalInterface
public interface Chore {

    /** Does what is due, and returns when to be called again, or {@link Clock#NEVER}. */
    long attend(long now);
}
