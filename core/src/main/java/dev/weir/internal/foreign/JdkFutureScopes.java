package dev.weir.internal.foreign;

import dev.weir.internal.worker.Scope;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a view gave the task of a JDK-made future, which has no field for it. A stage that is declared after that task has ended is
 * submitted by its declarer, and would otherwise lose the group.
 */
final class JdkFutureScopes {

    private static final Map<CompletableFuture<?>, Scope> SCOPES = Collections.synchronizedMap(new WeakHashMap<>());

    /** Spares an application with no views the lock. */
    private static volatile boolean used;

    private JdkFutureScopes() {}

    @SuppressWarnings("CollectionUndefinedEquality") // A plain one is equal to itself alone.
    static Scope of(@Nullable CompletableFuture<?> future) {
        return used && isPlain(future) ? SCOPES.getOrDefault(future, Scope.NONE) : Scope.NONE;
    }

    static void remember(@Nullable CompletableFuture<?> future, Scope scope) {
        if (!scope.isNone() && isPlain(future)) {
            used = true;
            SCOPES.put(future, scope);
        }
    }

    /** The {@code hashCode} of a subclass is user code. */
    private static boolean isPlain(@Nullable CompletableFuture<?> future) {
        return future != null && future.getClass() == CompletableFuture.class;
    }
}
