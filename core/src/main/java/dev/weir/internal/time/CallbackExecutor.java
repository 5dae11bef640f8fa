package dev.weir.internal.time;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Daemon threads for work that may reach user code but belongs on no worker, such as failing a future. Any item may block
 * for ever, so a thread that takes one first sees to it that another thread will take the next. Past {@value #MAX_THREADS}
 * threads, items wait in order.
 *
 * <p>Invariant: while an item is queued, a thread is idle and notified, or is starting, or the cap is reached. Only one
 * starts at a time, so a burst of quick items needs few threads.
 */
public final class CallbackExecutor implements Executor {

    public static final int MAX_THREADS = 1024;

    private static final long KEEP_ALIVE = TimeUnit.SECONDS.toNanos(2);

    private final String threadName;
    private final @Nullable ClassLoader loader;
    private final Consumer<Throwable> onFailure;

    /** The items that are queued or running. */
    private final AtomicInteger unfinished = new AtomicInteger();

    // Guarded by the queue.
    private final Queue<Runnable> queue = new ArrayDeque<>();
    private int threads;
    private int idle;
    private boolean starting;

    public CallbackExecutor(String threadName, @Nullable ClassLoader loader, Consumer<Throwable> onFailure) {
        this.threadName = threadName;
        this.loader = loader;
        this.onFailure = onFailure;
    }

    /** Never refuses. If there is no thread and none can be started, the caller runs the item: futures have to end. */
    @Override
    public void execute(Runnable item) {
        synchronized (queue) {
            queue.add(item);
            unfinished.incrementAndGet();
            provideThread();
            if (threads > 0) {
                return;
            }
            queue.remove();
        }
        run(item);
    }

    public boolean isIdle() {
        return unfinished.get() == 0;
    }

    private void provideThread() {
        if (idle > 0) {
            queue.notify();
        } else if (!starting && threads < MAX_THREADS) {
            try {
                var thread = new Thread(null, this::work, threadName, 0, false);
                thread.setDaemon(true);
                thread.setContextClassLoader(loader);
                thread.start();
                starting = true;
                threads++;
            } catch (OutOfMemoryError noThread) {
                // The next item tries again.
            }
        }
    }

    private void work() {
        boolean first = true;
        while (runNext(first)) {
            first = false;
        }
    }

    /** A frame of its own, so that an idle thread keeps no item alive. */
    private boolean runNext(boolean first) {
        Runnable item = take(first);
        if (item == null) {
            return false;
        }
        Thread.interrupted();
        run(item);
        Thread.currentThread().setContextClassLoader(loader);
        return true;
    }

    private @Nullable Runnable take(boolean first) {
        synchronized (queue) {
            starting &= !first;
            long deadline = Clock.now() + KEEP_ALIVE;
            while (queue.isEmpty() && Clock.now() < deadline) {
                idle++;
                try {
                    TimeUnit.NANOSECONDS.timedWait(queue, deadline - Clock.now());
                } catch (InterruptedException leftByAnItem) {
                    // It was meant for that item.
                } finally {
                    idle--;
                }
            }
            Runnable item = queue.poll();
            if (item == null) {
                threads--;
            } else if (!queue.isEmpty()) {
                provideThread();
            }
            return item;
        }
    }

    private void run(Runnable item) {
        try {
            item.run();
        } catch (Throwable failure) {
            onFailure.accept(failure);
        } finally {
            unfinished.decrementAndGet();
        }
    }
}
