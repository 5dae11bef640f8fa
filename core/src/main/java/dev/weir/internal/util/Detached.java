package dev.weir.internal.util;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Before JDK 24, a new thread keeps the class loaders of all the code on its creator's stack. This cuts that stack off. */
public final class Detached {

    private Detached() {}

    public static <T extends @Nullable Thread> T make(Supplier<T> thread) {
        return Runtime.version().feature() >= 24 ? thread.get() : Privileged.get(thread);
    }

    /** Loaded only before JDK 24, since a later one may have no {@code AccessController}. */
    private static final class Privileged {
        @SuppressWarnings("removal")
        static <T extends @Nullable Thread> T get(Supplier<T> thread) {
            return AccessController.doPrivileged((PrivilegedAction<T>) thread::get);
        }
    }
}
