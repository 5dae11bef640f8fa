package dev.weir;

import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Says whose work a thread is doing, for pools with {@code fair-by: user}. The starter does this for each servlet request. It is no
 * login: the name only chooses a group.
 */
public final class CurrentUser {

    private CurrentUser() {}

    /**
     * Runs code on this thread. The tasks and calls that it submits are the user's, and so are those that they submit in turn.
     *
     * @param <T> the type of the result
     * @param <E> what the code throws
     * @param name the user's name, or null for nobody
     * @param code what to run
     * @return what the code returns
     * @throws E if the code does
     */
    public static <T extends @Nullable Object, E extends Throwable> T callAs(
            @Nullable String name, ThrowingSupplier<T, E> code) throws E {
        Scope outer = Scope.current()
                .withUser(name == null ? null : new GroupKey(name, null))
                .enter();
        try {
            return code.get();
        } finally {
            outer.enter();
        }
    }
}
