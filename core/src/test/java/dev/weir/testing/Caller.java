package dev.weir.testing;

import static dev.weir.testing.Pools.eventually;

import dev.weir.ManagedExecutor;
import dev.weir.ThrowingSupplier;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** A thread that makes one call. */
public final class Caller<T> {

    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final Thread thread;
    private volatile boolean endedInterrupted;

    private Caller(ManagedExecutor pool, ThrowingSupplier<T, ?> code) {
        thread = new Thread(() -> {
            try {
                T value = pool.call(code);
                endedInterrupted = Thread.interrupted();
                outcome.complete(value);
            } catch (Throwable thrown) {
                endedInterrupted = Thread.interrupted();
                outcome.completeExceptionally(new CompletionException(thrown));
            }
        });
        thread.setDaemon(true);
    }

    public static <T> Caller<T> start(ManagedExecutor pool, ThrowingSupplier<T, ?> code) {
        var caller = new Caller<>(pool, code);
        caller.thread.start();
        return caller;
    }

    /** Starts a call that has to wait, and returns once it does or has been refused. */
    public static <T> Caller<T> queue(ManagedExecutor pool, ThrowingSupplier<T, ?> code) {
        Caller<T> caller = start(pool, code);
        eventually(() -> caller.thread.getState() == Thread.State.TIMED_WAITING || caller.isDone());
        return caller;
    }

    /** Holds this many of the pool's permits with calls at a gate. */
    public static Gate occupy(Pools pools, ManagedExecutor pool, int permits) {
        Gate gate = pools.gate();
        for (int i = 0; i < permits; i++) {
            start(pool, () -> gate.pass(0));
        }
        gate.awaitArrivals(permits);
        return gate;
    }

    public void interrupt() {
        thread.interrupt();
    }

    public boolean isDone() {
        return outcome.isDone();
    }

    public T result() {
        return outcome.orTimeout(20, TimeUnit.SECONDS).join();
    }

    /** Null if the call returned. */
    public Throwable failure() {
        return outcome.handle((value, thrown) -> thrown == null ? null : thrown.getCause())
                .orTimeout(20, TimeUnit.SECONDS)
                .join();
    }

    public boolean endedInterrupted() {
        return endedInterrupted;
    }
}
