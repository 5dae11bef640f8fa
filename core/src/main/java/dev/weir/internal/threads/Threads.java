package dev.weir.internal.threads;

import dev.weir.internal.util.Detached;
import org.jspecify.annotations.Nullable;

/** Makes threads that keep nothing of the submitter that happened to need them. */
final class Threads {

    private Threads() {}

    /** It inherits no thread-local. */
    static Thread create(Runnable work, String name, boolean daemon, @Nullable ClassLoader loader) {
        Thread thread = Detached.make(() -> new Thread(null, work, name, 0, false));
        thread.setDaemon(daemon);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(loader);
        return thread;
    }
}
