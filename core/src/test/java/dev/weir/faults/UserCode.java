package dev.weir.faults;

import static dev.weir.faults.Checks.resultOf;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Code that misbehaves the first time that it is called after {@link #arm}, and otherwise does nothing. */
final class UserCode implements Runnable {

    private final Runnable misbehaviour;
    private final AtomicBoolean armed = new AtomicBoolean();
    private final CompletableFuture<Void> entered = new CompletableFuture<>();

    UserCode(Runnable misbehaviour) {
        this.misbehaviour = misbehaviour;
    }

    void arm() {
        armed.set(true);
    }

    void awaitEntry() {
        resultOf("the wait for the pool to call the code", entered);
    }

    @Override
    public void run() {
        if (armed.getAndSet(false)) {
            entered.complete(null);
            misbehaviour.run();
        }
    }
}
