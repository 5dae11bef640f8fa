package dev.weir.internal.time;

import dev.weir.internal.util.Detached;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one timer thread. It starts on demand, and ends when no timer task has wanted it for a while.
 *
 * <p>No call is missed: the thread forgets its plan <em>before</em> it does the timer tasks. So a caller of {@link #wakeBy}
 * either sees a plan whose timer tasks are still to come, and they will see the caller's work, or it brings the plan forward.
 */
public final class PoolTimer {

    private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LINGER = TimeUnit.SECONDS.toNanos(30);

    /** Linux lets a timed park run over by this much, so the thread asks to be woken this much early. */
    private static final long SLACK = TimeUnit.MICROSECONDS.toNanos(50);

    private final String threadName;
    private final boolean daemon;
    private final Consumer<Throwable> onFailure;
    volatile TimerTask[] timerTasks = {};
    final AtomicLong plan = new AtomicLong(Clock.NEVER);
    private volatile boolean stopped;

    /** Guarded by this. */
    private @Nullable Thread thread;

    public PoolTimer(String pool, boolean daemon, Consumer<Throwable> onFailure) {
        this.daemon = daemon;
        this.threadName = "weir-timer-" + pool;
        this.onFailure = onFailure;
    }

    public static boolean isCurrentThread() {
        return Thread.currentThread() instanceof TimerThread;
    }

    /** Timer tasks run in the order in which they were added. */
    public synchronized void add(TimerTask timerTask) {
        TimerTask[] more = Arrays.copyOf(timerTasks, timerTasks.length + 1);
        more[timerTasks.length] = timerTask;
        timerTasks = more;
    }

    /**
     * Has the timer tasks done no later than this time. While the thread is ticking, this is one read.
     *
     * @return false if the thread could not be started
     */
    public boolean wakeBy(long time) {
        if (time < plan.get() && time < bringForward(time)) {
            try {
                startOrWake();
            } catch (OutOfMemoryError noThread) {
                plan.set(Clock.NEVER); // So that the next caller tries again.
                onFailure.accept(noThread);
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

    /** Returns the earlier plan. */
    private long bringForward(long time) {
        long planned = plan.get();
        while (time < planned && !plan.compareAndSet(planned, time)) {
            planned = plan.get();
        }
        return planned;
    }

    private synchronized void startOrWake() {
        if (thread == null && !stopped) {
            var fresh = Detached.make(() -> new TimerThread(this::loop, threadName));
            fresh.setDaemon(daemon);
            fresh.start();
            thread = fresh;
        } else {
            LockSupport.unpark(thread);
        }
    }

    /** Allocates nothing, and {@code onFailure} never throws, so the thread outlives a full heap. */
    private void loop() {
        long lastWanted = Clock.now();
        while (!stopped) {
            long now = Clock.now();
            long planned = plan.get();
            if (planned <= now) {
                lastWanted = now;
                plan.set(Clock.NEVER);
                bringForward(run(now));
            } else if (planned != Clock.NEVER) {
                sleep(Math.max(1, planned - now - SLACK));
            } else if (now - lastWanted < LINGER) {
                sleep(LINGER);
            } else if (tryLeave()) {
                return;
            }
        }
    }

    private long run(long now) {
        long next = Clock.NEVER;
        for (TimerTask timerTask : timerTasks) {
            try {
                next = Math.min(next, timerTask.run(now));
            } catch (Throwable failure) {
                onFailure.accept(failure);
                next = Math.min(next, now + RETRY);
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
            setContextClassLoader(PoolTimer.class.getClassLoader());
        }
    }
}
