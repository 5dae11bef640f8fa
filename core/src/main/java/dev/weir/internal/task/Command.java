package dev.weir.internal.task;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import org.jspecify.annotations.Nullable;

/** A {@code Runnable} given to {@code execute}, with no future. */
public final class Command extends Task {

    public Command(Dispatcher dispatcher, Label label, CapturedContext context, Runnable action) {
        super(dispatcher, label, context, action);
    }

    @Override
    protected @Nullable Object compute(Object payload) {
        ((Runnable) payload).run();
        return null;
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.NONE;
    }
}
