package dev.weir.internal.task;

/** Takes over when one of a pool's own threads is about to park on one of Weir's futures. */
public interface Waits {

    /** Waits as {@link Awaitable#block} does. */
    boolean await(Runner waiter, Awaitable future, long nanos) throws InterruptedException;

    /** One spell of waiting. Its identity tells it from a later wait for the same future. */
    final class Wait {

        private final Awaitable future;

        public Wait(Awaitable future) {
            this.future = future;
        }

        public Awaitable future() {
            return future;
        }
    }
}
