package dev.weir.internal.engine;

import dev.weir.internal.task.Task;
import java.util.function.Predicate;

/** Somewhere outside the queue where tasks wait. */
public interface Backlog {

    /**
     * Shows the visitor each line of parked tasks, oldest first, moving on to the next line when it returns false. A lock
     * may be held meanwhile, so the visitor only takes notes.
     */
    void visit(Predicate<Task> visitor);
}
