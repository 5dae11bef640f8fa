package dev.weir.internal.worker;

import dev.weir.internal.util.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a thread runs, and since when, published without an atomic step. Other threads read it, and may interrupt exactly that run.
 *
 * <p>What it runs is an <em>item</em>: a task, or a bare {@code Runnable} that needs no future, context, clock or listener,
 * and so needs no allocation either. A bare call's item is its label.
 */
public abstract class ItemState {

    private static final VarHandle ITEM = Handles.field(MethodHandles.lookup(), "item", Object.class);
    private static final VarHandle SEQUENCE = Handles.field(MethodHandles.lookup(), "sequence", long.class);

    /** It begins at the time, so that an id from before a restart names no task after it. */
    private static final AtomicLong SERIALS = new AtomicLong(System.currentTimeMillis() * 1000);

    @SuppressWarnings("UnusedVariable") // Through ITEM.
    private @Nullable Object item;

    /** Counts each beginning and each end of an item, so it is odd while one runs. */
    private long sequence;

    /** While this is set the worker starts no item, so that an interrupt cannot reach the wrong one. */
    private volatile boolean interrupting;

    /** The sequence number of the last bare item that was interrupted. */
    private volatile long interruptedAt;

    /** 0 until somebody asks. Guarded by this. */
    private long serial;

    /** Published by the item. An untimed item inherits the last reading, which at a high rate is moments old. */
    private long startedAt;

    private volatile Thread thread = Thread.currentThread();

    ItemState() {}

    // What the thread itself calls.

    final void moveToCurrentThread() {
        if (!thread.equals(Thread.currentThread())) {
            thread = Thread.currentThread();
        }
    }

    /** Call before each item. */
    public void clearInterrupt() {
        awaitInterrupter();
        Thread.interrupted();
    }

    /** Returns the sequence number of the last bare item that was interrupted. */
    public long awaitInterrupter() {
        while (interrupting) {
            Thread.yield();
        }
        return interruptedAt;
    }

    /** Whether the bare item that is running has been cancelled. */
    public boolean wasInterrupted() {
        return interruptedAt == sequence;
    }

    public void readClock(long now) {
        startedAt = now;
        VarHandle.storeStoreFence(); // Ahead of the item, or run-timeout could judge a task by its predecessor's start.
    }

    public void begin(Object next) {
        SEQUENCE.setOpaque(this, sequence + 1);
        ITEM.setOpaque(this, next);
    }

    public void end() {
        ITEM.setOpaque(this, null);
        SEQUENCE.setOpaque(this, sequence + 1);
    }

    // What any thread may ask.

    public @Nullable Object item() {
        return ITEM.getAcquire(this);
    }

    public long sequence() {
        return (long) SEQUENCE.getAcquire(this);
    }

    /**
     * The item with this sequence number, if it is running. The two fields are written in no order, but an atomic update lies
     * between one item's end and the next one's beginning. So an item that is read between two sights of its number is its own.
     */
    public @Nullable Object itemAt(long number) {
        Object seen = sequence() == number && number % 2 == 1 ? item() : null;
        return sequence() == number ? seen : null;
    }

    /** No other worker in this JVM has it. */
    public synchronized long serial() {
        if (serial == 0) {
            serial = SERIALS.incrementAndGet();
        }
        return serial;
    }

    /**
     * Interrupts the bare item with this sequence number, if it is running. That races with its end: we set our flag and then
     * look at the number, and the worker changes the number and then calls {@link #clearInterrupt}.
     */
    public synchronized boolean interruptBare(long number) {
        interrupting = true;
        try {
            VarHandle.fullFence();
            boolean running = itemAt(number) != null;
            if (running) {
                interruptedAt = number;
                thread.interrupt();
            }
            return running;
        } finally {
            interrupting = false;
        }
    }

    /** Read this after the item: it is then that item's start, or a later one. */
    public long startedAt() {
        return startedAt;
    }

    public Thread thread() {
        return thread;
    }
}
