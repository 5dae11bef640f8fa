package dev.weir.internal.engine;

import dev.weir.internal.task.Host;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waits;

/** A route on which a task may be parked before it reaches the engine's queue. */
public abstract class Detour implements Route {

    protected final Engine engine;

    protected Detour(Engine engine) {
        this.engine = engine;
    }

    @Override
    public final Host host() {
        return engine.host();
    }

    @Override
    public final Waits waits() {
        return engine.waits();
    }

    @Override
    public void withdrawn(Task task, boolean wasParked) {
        engine.withdrawn(task, wasParked);
    }

    @Override
    public void finished(Task task) {
        engine.finished(task);
    }
}
