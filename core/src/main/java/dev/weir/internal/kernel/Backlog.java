package dev.weir.internal.kernel;

import dev.weir.internal.task.Task;
import java.util.function.Predicate;

/** Somewhere outside the queue where tasks wait. */
public interface Backlog {

    /**
     * Shows the visitor each list of deferred tasks, oldest first, moving on to the next list when it returns false. A lock
     * may be held meanwhile, so the visitor only takes notes.
     */
    void visit(Predicate<Task> visitor);
}
