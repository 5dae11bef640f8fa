package dev.weir.autoconfigure.task;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Says whether a scheduler's tasks may start, and counts those that run. Futures are completed outside the lock. */
final class PauseGate {

    /** What ended a pause. */
    enum End {
        RESTART,
        CLOSE
    }

    private record Pause(CompletableFuture<@Nullable Void> idle, CompletableFuture<End> end) {}

    private @Nullable Pause pause;
    private int running;

    /** Null if the task may run, and must then {@link #leave}. Otherwise the end of the pause. */
    synchronized @Nullable CompletableFuture<End> tryEnter() {
        if (pause != null) {
            return pause.end().copy();
        }
        running++;
        return null;
    }

    void leave() {
        Pause waiting;
        synchronized (this) {
            waiting = --running == 0 ? pause : null;
        }
        if (waiting != null) {
            waiting.idle().complete(null);
        }
    }

    /** Lets no more tasks start. The result completes when none is running. */
    synchronized CompletableFuture<@Nullable Void> pause() {
        if (pause == null) {
            var idle = running == 0
                    ? CompletableFuture.<@Nullable Void>completedFuture(null)
                    : new CompletableFuture<@Nullable Void>();
            pause = new Pause(idle, new CompletableFuture<>());
        }
        return pause.idle();
    }

    void resume(End end) {
        Pause ended;
        synchronized (this) {
            ended = pause;
            pause = null;
        }
        if (ended != null) {
            ended.end().complete(end);
        }
    }
}
