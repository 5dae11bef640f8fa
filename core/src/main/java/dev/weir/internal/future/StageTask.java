package dev.weir.internal.future;

import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Task;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An async stage of a pool's future, as a task. */
final class StageTask extends Task {

    private final StageCall stage;

    StageTask(TaskSink sink, StageCall stage) {
        super(sink.dispatcher(), sink.labelOf(stage.function()), stage.context, stage.function());
        this.stage = stage;
        markAsStage(stage.shape.handlesFailure());
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.WITH_CALLBACKS;
    }

    /** A stage that only throws its source's failure again has not failed itself. */
    @Override
    protected @Nullable Object compute(Object payload) throws Exception {
        try {
            return stage.call();
        } catch (Throwable thrown) {
            if (stage.isPassedOn(thrown)) {
                return new PassedOn(thrown);
            }
            throw thrown;
        }
    }

    @Override
    protected boolean succeed(@Nullable Object result) {
        stage.finish(result, result instanceof PassedOn passedOn ? passedOn.failure() : null);
        return true;
    }

    @Override
    protected void fail(Throwable thrown) {
        stage.finish(null, thrown);
    }

    @Override
    protected void abort(Throwable reason) {
        stage.finish(null, reason);
    }

    @Override
    protected Future<?> future() {
        return stage.future;
    }

    @Override
    public boolean hasCallbacks() {
        return stage.future.hasCallbacks();
    }

    /** The caller is whoever completed the source, so it may be serving another user. */
    @Override
    public void runOnCaller(Runnable run) {
        stage.runWhereSafe(run);
    }

    private record PassedOn(Throwable failure) {}
}
