package dev.weir.internal.task;

import java.util.List;
import java.util.function.Predicate;

/**
 * The failures that are ordinary answers of the application.
 *
 * @param types expected of any task
 * @param inFutures expected only of a task whose future passes the failure on
 */
public record ExpectedFailures(List<Class<? extends Throwable>> types, Predicate<Throwable> inFutures) {

    boolean includes(Throwable failure, boolean hasReader) {
        for (int i = 0; i < types.size(); i++) { // An iterator would need memory.
            if (types.get(i).isInstance(failure)) {
                return true;
            }
        }
        return hasReader && inFutures.test(failure);
    }
}
