package dev.weir.internal.rescue;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.task.Awaitable;
import dev.weir.internal.task.DeadlockException;
import dev.weir.internal.task.Runner;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waits;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Watches the waits of one pool's threads. A thread that is about to park announces its wait and then looks for a cycle,
 * so of the threads that close one together, at least one sees it. It then has the awaited task run on a stand-in thread,
 * or fails its own wait where that would break an order.
 *
 * <p>A blocked thread lends out its right to run, a stand-in borrows one, and a thread takes one back before it goes on.
 * So no more than {@code max-size} tasks run unblocked. The one exception is a waiter that gives up, on a timeout, an
 * interrupt or a failure: it goes on at once, since the stand-in's task may be waiting for it to cancel.
 */
public final class Rescuer implements Waits {

    static final int MOST_STAND_INS = 256;

    /** A cycle can also be closed by no wait, as when a delayed task comes due. So a waiter looks again now and then. */
    private static final long FIRST_LOOK = TimeUnit.MILLISECONDS.toNanos(50);

    private static final long RAREST_LOOK = TimeUnit.SECONDS.toNanos(2);

    private final Engine engine;
    private final Consumer<Deadlock> witness;
    private final Loans lent = new Loans();
    private final AtomicInteger standIns = new AtomicInteger();
    private final LongAdder rescued = new LongAdder();

    public Rescuer(Engine engine, Consumer<Deadlock> witness) {
        this.engine = engine;
        this.witness = witness;
    }

    @Override
    public boolean await(Runner waiter, Awaitable future, long nanos) throws InterruptedException {
        long deadline = Clock.after(Clock.now(), nanos);
        var wait = new Wait(future);
        lent.release();
        waiter.setWait(wait);
        try {
            for (long look = FIRST_LOOK; ; look = Math.min(2 * look, RAREST_LOOK)) {
                Deadlock hopeless = breakCycle(waiter, wait);
                if (hopeless != null) {
                    witness.accept(hopeless);
                    throw new DeadlockException("Deadlock in pool '"
                            + engine.host().name()
                            + "': the awaited work cannot be done while this thread waits, and " + hopeless.obstacle()
                            + ". Compose the futures instead of waiting, or run the awaited task on another pool.");
                }
                long left = deadline - Clock.now();
                if (future.block(Math.max(0, Math.min(left, look))) || left <= look) {
                    return future.isDone();
                }
            }
        } finally {
            waiter.setWait(null);
            lent.takeBack(future.hasSucceeded() ? deadline - Clock.now() : 0);
        }
    }

    /** Starts a rescue if the waiter is stuck. Returns the deadlock if no rescue is possible. */
    private @Nullable Deadlock breakCycle(Runner waiter, Wait wait) {
        WaitGraph graph = WaitGraph.ofStuck(waiter);
        if (graph == null) {
            return null;
        }
        String obstacle = graph.involvesKey()
                ? "running the awaited task now would break the order of its key"
                : "the tasks wait for each other";
        List<Task> inTheWay = List.of();
        for (List<Task> group : graph.queuedTasks()) {
            for (Rescuer pool : group.stream().map(Rescuer::of).distinct().toList()) {
                inTheWay = group.stream().filter(task -> of(task) == pool).toList();
                Deadlock deadlock = describe(waiter, inTheWay, null);
                obstacle = pool.standIn(inTheWay, wait, deadlock, this);
                if (obstacle == null) {
                    return null;
                }
            }
        }
        return describe(waiter, inTheWay, obstacle);
    }

    /** Has a stand-in of this pool run the tasks. Returns why not, or null if the pool is now sure to move. */
    private @Nullable String standIn(List<Task> tasks, Wait wait, Deadlock deadlock, Rescuer home) {
        String pool = "pool '" + engine.host().name() + "'";
        if (engine.tuning().max() == 1) {
            return "running the awaited task now would break the order of " + pool + ", which has one thread";
        }
        if (standIns.getAndUpdate(count -> Math.min(count + 1, MOST_STAND_INS)) == MOST_STAND_INS) {
            return pool + " has all its " + MOST_STAND_INS + " stand-in threads in use";
        }
        if (!lent.tryAcquire()) {
            standIns.decrementAndGet();
            return null; // Somebody has started to run meanwhile.
        }
        try {
            engine.startStandIn(run -> runInStead(tasks, wait, deadlock, home, run), () -> {
                giveBack();
                // The wait may need more, such as the next stage of a chain. If that is hopeless, the waiter will see.
                if (isOn(wait, deadlock.waiter())) {
                    home.breakCycle(deadlock.waiter(), wait);
                }
            });
            return null;
        } catch (Throwable failure) {
            giveBack();
            engine.host().log().troubleWith("starting a stand-in thread", failure);
            return pool + " could not start a stand-in thread";
        }
    }

    private void runInStead(List<Task> tasks, Wait wait, Deadlock deadlock, Rescuer home, Consumer<Task> run) {
        boolean reported = false;
        for (Task task : tasks) {
            // Races with another stand-in and with a worker that has come free: whoever takes the task out runs it.
            if (isOn(wait, deadlock.waiter()) && engine.queue().remove(task)) {
                rescued.increment();
                if (!reported) {
                    reported = true;
                    home.witness.accept(deadlock);
                }
                run.accept(task);
            }
        }
    }

    private void giveBack() {
        standIns.decrementAndGet();
        lent.release();
    }

    private static boolean isOn(Wait wait, Runner waiter) {
        return wait.equals(waiter.currentWait()) && !wait.future().isDone();
    }

    private static Deadlock describe(Runner waiter, List<Task> awaited, @Nullable String obstacle) {
        List<String> names = awaited.stream().map(task -> task.label().name()).toList();
        return new Deadlock(waiter, waiter.itemName(), waiter.startedAt(), waiter.userFrames(), names, obstacle);
    }

    private static Rescuer of(Task task) {
        return (Rescuer) task.route().waits();
    }

    /** The pool's threads, or nothing if one of them runs, idles or is still starting. */
    List<Runner> threadsIfAllBlocked() {
        int workers = engine.crew().size();
        if (lent.availablePermits() < workers) {
            return List.of();
        }
        List<Runner> runners = List.copyOf(engine.crew().runners());
        return runners.size() < workers ? List.of() : runners;
    }

    public Engine engine() {
        return engine;
    }

    public long rescued() {
        return rescued.sum();
    }

    /** The rights to run that blocked threads have lent out and no stand-in has borrowed. */
    private static final class Loans extends Semaphore {

        private static final long serialVersionUID = 1L;

        Loans() {
            super(0);
        }

        /** Waits this long for one to be free, and then goes into debt. */
        void takeBack(long nanos) {
            try {
                if (tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
                    return;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            reducePermits(1);
        }
    }
}
