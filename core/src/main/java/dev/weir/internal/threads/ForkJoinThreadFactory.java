package dev.weir.internal.threads;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinPool.ForkJoinWorkerThreadFactory;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code ForkJoinPool} threads that inherit no thread-local, such as a login, from the submitter that happened to
 * need them. JDK 17 has no constructor for that, so each is made on a thread that has none.
 */
record ForkJoinThreadFactory(
        Supplier<String> names, boolean daemon, @Nullable ClassLoader loader) implements ForkJoinWorkerThreadFactory {

    @Override
    public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
        var made = new ForkJoinWorkerThread[1];
        var maker = Threads.create(() -> made[0] = new ForkJoinWorkerThread(pool) {}, "weir-thread-maker", true, null);
        maker.start();
        boolean interrupted = false;
        while (maker.isAlive()) {
            try {
                maker.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        ForkJoinWorkerThread thread = made[0];
        thread.setName(names.get());
        thread.setDaemon(daemon);
        thread.setContextClassLoader(loader);
        return thread;
    }
}
