package dev.weir.internal.time;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one timer thread. It starts on demand, and ends when no chore has wanted it for a while.
 *
 * <p>No call is missed: the thread forgets its plan <em>before</em> it does the chores. So a caller of {@link #wakeBy}
 * either sees a plan whose chores are still to come, and they will see the caller's work, or it brings the plan forward.
 */
public final class Timekeeper {

    private static final long LINGER = TimeUnit.SECONDS.toNanos(30);

    /** Linux lets a timed park run over by this much, so the thread asks to be woken this much early. */
    private static final long SLACK = TimeUnit.MICROSECONDS.toNanos(50);

    private final String threadName;
    private final boolean daemon;
    private final Consumer<Throwable> trouble;
    private final List<Chore> chores = new CopyOnWriteArrayList<>();
    private final AtomicLong plan = new AtomicLong(Clock.NEVER);
    private volatile boolean stopped;

    /** Guarded by this. */
    private @Nullable Thread thread;

    public Timekeeper(String pool, boolean daemon, Consumer<Throwable> trouble) {
        this.daemon = daemon;
        this.threadName = "weir-timer-" + pool;
        this.trouble = trouble;
    }

    public static boolean isCurrentThread() {
        return Thread.currentThread() instanceof TimerThread;
    }

    /** Chores are done in the order in which they were added. */
    public void add(Chore chore) {
        chores.add(chore);
    }

    /**
     * Has the chores done no later than this time. While the thread is ticking, this is one read.
     *
     * @return false if the thread could not be started
     */
    public boolean wakeBy(long time) {
        if (time < plan.get() && time < plan.getAndAccumulate(time, Math::min)) {
            try {
                rouse();
            } catch (OutOfMemoryError noThread) {
                plan.set(Clock.NEVER); // So that the next caller tries again.
                trouble.accept(noThread);
                return false;
            }
        }
        return true;
    }

    /** Ends the thread for good. */
    public synchronized void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    private synchronized void rouse() {
        if (thread == null && !stopped) {
            var fresh = new TimerThread(this::keepTime, threadName);
            fresh.setDaemon(daemon);
            fresh.start();
            thread = fresh;
        } else {
            LockSupport.unpark(thread);
        }
    }

    private void keepTime() {
        long lastWanted = Clock.now();
        while (!stopped) {
            long now = Clock.now();
            long planned = plan.get();
            if (planned <= now) {
                lastWanted = now;
                plan.set(Clock.NEVER);
                plan.accumulateAndGet(attend(now), Math::min);
            } else if (planned != Clock.NEVER) {
                sleep(Math.max(1, planned - now - SLACK));
            } else if (now - lastWanted < LINGER) {
                sleep(LINGER);
            } else if (tryLeave()) {
                return;
            }
        }
    }

    private long attend(long now) {
        long next = Clock.NEVER;
        for (Chore chore : chores) {
            try {
                next = Math.min(next, chore.attend(now));
            } catch (RuntimeException | Error failure) {
                trouble.accept(failure);
                next = Math.min(next, now + TimeUnit.SECONDS.toNanos(1));
            }
        }
        return next;
    }

    private void sleep(long nanos) {
        Thread.interrupted(); // A stray interrupt would make parking spin.
        LockSupport.parkNanos(this, nanos);
    }

    /** Races with {@link #wakeBy}, which changes the plan first and looks for the thread second. */
    private synchronized boolean tryLeave() {
        if (plan.get() == Clock.NEVER) {
            thread = null;
        }
        return thread == null;
    }

    private static final class TimerThread extends Thread {

        TimerThread(Runnable work, String name) {
            super(null, work, name, 0, false);
            setContextClassLoader(Timekeeper.class.getClassLoader());
        }
    }
}
