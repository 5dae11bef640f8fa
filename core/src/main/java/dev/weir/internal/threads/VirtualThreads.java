package dev.weir.internal.threads;

import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A fresh virtual thread for each task. */
public final class VirtualThreads implements ThreadSource {

    private final ThreadFactory factory;
    private final @Nullable ClassLoader loader;

    /** By reflection, because this jar is compiled for JDK 17. */
    public VirtualThreads(String prefix, @Nullable ClassLoader loader) {
        this.loader = loader;
        try {
            Class<?> type = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            type.getMethod("name", String.class, long.class).invoke(builder, prefix, 1L);
            type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
            factory = (ThreadFactory) type.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JDK has no virtual threads", e);
        }
    }

    @Override
    public Lifetime lifetime() {
        return Lifetime.ONE_TASK;
    }

    @Override
    public void start(Runnable worker) {
        Thread thread = factory.newThread(worker);
        thread.setContextClassLoader(loader);
        thread.start();
    }
}
