package dev.weir.internal.threads;

import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Daemon threads for work that may reach user code but belongs on no worker, such as failing a future. Any item may block
 * for ever, so a thread that takes one first sees to it that another thread will take the next. Past {@value #MAX_THREADS}
 * threads, items wait in order.
 *
 * <p>Invariant: while an item is queued, a thread is idle and notified, or is starting, or no more can be had. Only one
 * starts at a time, so a burst of quick items needs few threads.
 */
public final class CallbackExecutor implements Executor {

    public static final int MAX_THREADS = 1024;

    private static final long KEEP_ALIVE = TimeUnit.SECONDS.toNanos(2);

    /** A constant, since a string literal is allocated when it is first used. */
    private static final String UNNAMED = "(a stage)";

    private static final BiFunction<String, Runnable, Item> NEW_ITEM = Item::new;
    private static final BiFunction<CallbackExecutor, Item, Boolean> QUEUE = CallbackExecutor::tryQueue;

    private final String threadName;
    private final @Nullable ClassLoader loader;
    private final Runnable afterEach;
    private final Consumer<Throwable> onFailure;

    private Runnable onIdle = () -> {};

    /** The items that are queued or running. */
    private final AtomicInteger unfinished = new AtomicInteger();

    // Guarded by the queue, which is linked because an ArrayDeque that fails to grow loses its items.
    @SuppressWarnings("JdkObsolete")
    private final Queue<Item> queue = new LinkedList<>();

    private final List<CallbackThread> threads = new ArrayList<>();
    private int idle;
    private boolean starting;

    public CallbackExecutor(
            String threadName, @Nullable ClassLoader loader, Runnable afterEach, Consumer<Throwable> onFailure) {
        this.threadName = threadName;
        this.loader = loader;
        this.afterEach = afterEach;
        this.onFailure = onFailure;
    }

    @Override
    public void execute(Runnable work) {
        execute(UNNAMED, work);
    }

    /** Never refuses, and waits for memory. If there is no thread and none can be started, the caller does the work: futures have to end. */
    public void execute(String taskName, Runnable work) {
        Item item = Memory.retry(NEW_ITEM, taskName, work);
        if (!Memory.retry(QUEUE, this, item)) {
            run(item);
        }
    }

    private boolean tryQueue(Item item) {
        synchronized (queue) {
            queue.add(item);
            unfinished.incrementAndGet();
            provideThread();
            if (threads.isEmpty()) {
                queue.remove();
            }
            return !threads.isEmpty();
        }
    }

    /** Call before the executor is shared. */
    public void onIdle(Runnable action) {
        onIdle = action;
    }

    public boolean isIdle() {
        return unfinished.get() == 0;
    }

    /** Whether items wait because every thread is taken. */
    public boolean isExhausted() {
        return unfinished.get() > MAX_THREADS && running().size() == MAX_THREADS;
    }

    public List<Running> running() {
        synchronized (queue) {
            return threads.stream()
                    .map(thread -> thread.running)
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    private void provideThread() {
        if (idle > 0) {
            queue.notify();
        } else if (!starting && threads.size() < MAX_THREADS) {
            CallbackThread added = null;
            try {
                added = new CallbackThread();
                threads.add(added);
                Threads.create(added, threadName, true, loader).start();
                starting = true;
            } catch (OutOfMemoryError noThread) {
                threads.remove(added); // The next item tries again.
            }
        }
    }

    private void run(Item item) {
        try {
            item.work.run();
        } catch (Throwable failure) {
            onFailure.accept(failure);
        } finally {
            endWork();
        }
    }

    /** Keeps this from looking idle until {@link #endWork}. It is for a thread that frees a task's slot, and then hands its future over. */
    public void beginWork() {
        unfinished.incrementAndGet();
    }

    public void endWork() {
        if (unfinished.decrementAndGet() == 0) {
            onIdle.run();
        }
    }

    /** A thread that is in the callbacks of a task's future. */
    public record Running(String taskName, Thread thread, long since) {}

    private record Item(String taskName, Runnable work) {}

    private final class CallbackThread implements Runnable {

        // Guarded by the queue.
        private boolean started;
        private @Nullable Running running;

        @Override
        public void run() {
            for (boolean more = true; more; ) {
                try {
                    more = runNext();
                } catch (OutOfMemoryError e) {
                    Memory.await(1, e);
                }
            }
        }

        /** A frame of its own, so that an idle thread keeps no item alive. */
        private boolean runNext() {
            Item item = take();
            if (item == null) {
                return false;
            }
            Thread.interrupted();
            CallbackExecutor.this.run(item);
            Thread.currentThread().setContextClassLoader(loader);
            afterEach.run();
            return true;
        }

        private @Nullable Item take() {
            synchronized (queue) {
                starting &= started;
                started = true;
                running = null;
                awaitItem(Clock.now() + KEEP_ALIVE);
                Item item = queue.peek();
                if (item == null) {
                    threads.remove(this);
                    return null;
                }
                running = new Running(item.taskName, Thread.currentThread(), Clock.now());
                queue.remove();
                if (!queue.isEmpty()) {
                    provideThread();
                }
                return item;
            }
        }

        private void awaitItem(long deadline) {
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
        }
    }
}
