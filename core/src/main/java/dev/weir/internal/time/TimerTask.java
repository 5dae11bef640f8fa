package dev.weir.internal.time;

/** Work for a {@link PoolTimer}. It is brief, runs no user code, and may be called earlier than it asked. */
@FunctionalInterface
public interface TimerTask {

    /** Does what is due, and returns when to be called again, or {@link Clock#NEVER}. */
    long run(long now);
}
