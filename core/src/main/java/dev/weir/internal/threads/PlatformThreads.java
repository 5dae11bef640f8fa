package dev.weir.internal.threads;

import dev.weir.internal.util.Detached;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Ordinary threads, which inherit nothing from the submitter that happened to make the pool grow. */
public final class PlatformThreads implements ThreadSource {

    private final String prefix;
    private final @Nullable ClassLoader loader;
    private final @Nullable ThreadFactory factory;
    private final AtomicLong started = new AtomicLong();

    public PlatformThreads(String prefix, @Nullable ClassLoader loader, @Nullable ThreadFactory factory) {
        this.prefix = prefix;
        this.loader = loader;
        this.factory = factory;
    }

    @Override
    public Lifetime lifetime() {
        return Lifetime.RESIDENT;
    }

    @Override
    public void start(Runnable worker) {
        ThreadFactory users = factory;
        if (users == null) {
            Threads.create(worker, prefix + started.incrementAndGet(), false, loader)
                    .start();
            return;
        }
        Thread thread = Detached.<@Nullable Thread>make(() -> users.newThread(worker));
        if (thread == null) {
            throw new IllegalStateException("The thread factory returned null");
        }
        // A loader that the factory chose stays; one that the thread merely inherited does not.
        if (thread.getContextClassLoader() == Thread.currentThread().getContextClassLoader()) {
            thread.setContextClassLoader(loader);
        }
        thread.start();
    }

    @Override
    public boolean callsUserCode() {
        return factory != null;
    }
}
