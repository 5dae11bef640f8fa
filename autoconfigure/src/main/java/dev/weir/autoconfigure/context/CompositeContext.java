package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import dev.weir.ThreadContext;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Several kinds of thread-bound state as one, the first outermost. It is a propagator too, so that a pool which is built
 * with every propagator bean carries it.
 */
final class CompositeContext implements ThreadContext, ContextPropagator {

    private final List<ThreadContext> parts;

    CompositeContext(List<ThreadContext> parts) {
        this.parts = List.copyOf(parts);
    }

    @Override
    public Runnable wrap(Runnable task) {
        return carry(task);
    }

    @Override
    public Runnable carry(Runnable task) {
        Runnable carried = task;
        for (int i = parts.size() - 1; i >= 0; i--) {
            carried = parts.get(i).carry(carried);
        }
        return carried;
    }

    @Override
    public void runHidden(Runnable task) {
        nest(0, ThreadContext::runHidden, task);
    }

    @Override
    public void runAndRestore(Runnable task) {
        nest(0, ThreadContext::runAndRestore, task);
    }

    private void nest(int index, BiConsumer<ThreadContext, Runnable> run, Runnable task) {
        if (index == parts.size()) {
            task.run();
        } else {
            run.accept(parts.get(index), () -> nest(index + 1, run, task));
        }
    }
}
