package dev.weir.internal.future;

import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An async stage of a pool's future, as a task. */
final class StageTask<T extends @Nullable Object> extends AsyncTask<T> {

    private final StageControl stage;
    private final @Nullable Throwable input;
    private final boolean offeredInContext;

    StageTask(TaskSink sink, StageCall<T> call) {
        super(sink.dispatcher(), sink.labelOf(call.function()), call.context(), call.body(), call.result());
        this.stage = call.stage();
        this.input = call.input();
        this.offeredInContext = call.threadHasContext();
    }

    /** A stage that only throws its source's failure again has not failed itself. */
    @Override
    protected @Nullable Object compute(Object payload) throws Exception {
        try {
            return super.compute(payload);
        } catch (Throwable thrown) {
            if (input != null && Failures.unwrap(thrown).equals(Failures.unwrap(input))) {
                return new PassedOn(thrown);
            }
            throw thrown;
        }
    }

    @Override
    protected boolean succeed(@Nullable Object result) {
        if (result instanceof PassedOn passedOn) {
            fail(passedOn.failure());
            return true;
        }
        return super.succeed(result);
    }

    /** The stage's future ends a moment after the call's result, and is the one that has to be waited for. */
    @Override
    protected Future<?> future() {
        Future<?> visible = stage.future;
        return visible != null ? visible : super.future();
    }

    /** The caller is whoever completed the source, so it may be serving another user. */
    @Override
    public void runOnCaller(Runnable run) {
        if (offeredInContext) {
            run.run();
        } else {
            StageCall.runWhereSafe(pool(), context().isDecorated(), successors -> run.run());
        }
    }

    @Override
    public boolean isFollowUp() {
        return true;
    }

    @Override
    protected long deadlineFrom(long inherited, long limit, long now) {
        return stage.handlesFailure ? Clock.NEVER : super.deadlineFrom(inherited, limit, now);
    }

    private record PassedOn(Throwable failure) {}
}
