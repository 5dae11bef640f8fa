package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;

/** State that does not cross threads. A pool still hides it from other users, and undoes what a task leaves in it. */
record NotCarried(ThreadContext state) implements ThreadContext {

    @Override
    public Runnable carry(Runnable task) {
        return () -> state.runAndRestore(task);
    }

    @Override
    public void runHidden(Runnable task) {
        state.runHidden(task);
    }

    @Override
    public void runAndRestore(Runnable task) {
        state.runAndRestore(task);
    }
}
