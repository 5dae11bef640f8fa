package dev.weir.internal.engine;

import dev.weir.internal.task.Runner;
import dev.weir.internal.time.Timekeeper;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How many workers there are: when one more starts, and when one may go.
 *
 * <p>A worker is counted from before its thread starts until it retires. No task is stranded, because both sides write
 * first and then apply the same rule: a submitter queues its task and calls {@link #balance}, and so does a worker after
 * it has taken itself off the count.
 */
public final class Crew {

    private final Engine engine;
    private final ThreadSource source;
    private final AtomicInteger size = new AtomicInteger();
    private final AtomicInteger largest = new AtomicInteger();

    /** Workers between finding a task and finding the queue empty. */
    private final AtomicInteger busy = new AtomicInteger();

    private final Set<Runner> runners = ConcurrentHashMap.newKeySet();

    Crew(Engine engine, ThreadSource source) {
        this.engine = engine;
        this.source = source;
    }

    /** Call after queueing a task. Like the JDK's pool, this adds a worker below the core size even if others idle. */
    boolean serveArrival(Tuning tuning) {
        int workers = size.get();
        if (workers >= tuning.max()) {
            return true;
        }
        return (workers >= tuning.residents() || tryAdd(workers)) && balance();
    }

    /** Starts the workers that the tasks held call for. False means that there is none and none could be started. */
    boolean balance() {
        for (int workers = size.get(); isShort(workers); workers = size.get()) {
            if (source.callsUserCode() && Timekeeper.isCurrentThread()) {
                engine.host().background().execute(engine::balance);
                break;
            }
            if (size.compareAndSet(workers, workers + 1) && !start(workers + 1)) {
                return size.get() > 0;
            }
        }
        return true;
    }

    private boolean isShort(int workers) {
        Tuning tuning = engine.tuning();
        if (workers >= tuning.max()) {
            return false;
        }
        if (workers == 0) {
            return !engine.queue().isEmpty();
        }
        Places places = engine.places();
        long covered = (long) workers + tuning.settings().queueCapacity();
        if (tuning.threadsFirst() || workers < tuning.settings().coreSize()) {
            covered = Math.min(covered, workers + places.parked());
        }
        return places.exceed(covered) && !engine.queue().isEmpty();
    }

    /** Starts workers up to this number, whether or not there is work. */
    public void fill(int wanted) {
        int workers = size.get();
        while (workers < wanted
                && source.tenure() == ThreadSource.Tenure.RESIDENT
                && !engine.runState().isDrained()
                && tryAdd(workers)
                && size.get() > workers) {
            workers = size.get();
        }
    }

    /**
     * A worker frees its task's place before it runs the callbacks of that task's future. If one of those blocks, the
     * count of places no longer shows that a worker is missing. This makes up for it, once nothing has moved for a tick.
     */
    public void relieve() {
        Tuning tuning = engine.tuning();
        int workers = size.get();
        int eagerUpTo = tuning.threadsFirst() ? tuning.max() : tuning.settings().coreSize();
        boolean overflowing = workers < tuning.max()
                && engine.vitals().queued(active()) > tuning.settings().queueCapacity();
        if ((workers < eagerUpTo || overflowing)
                && busy.get() >= workers
                && !engine.queue().isEmpty()) {
            tryAdd(workers);
        }
        engine.balance();
    }

    /** Adds a worker unless the count has changed meanwhile. The result is as for {@link #balance}. */
    private boolean tryAdd(int workers) {
        if (source.callsUserCode() && Timekeeper.isCurrentThread()) {
            return true; // Left to balance.
        }
        return !size.compareAndSet(workers, workers + 1) || start(workers + 1) || size.get() > 0;
    }

    private boolean start(int newSize) {
        var worker = new Worker(engine, source.tenure());
        try {
            source.start(worker);
            if (newSize > largest.get()) {
                largest.accumulateAndGet(newSize, Math::max);
            }
            return true;
        } catch (Throwable failure) {
            // A ForkJoinPool can throw after it has queued the worker, which one of its other threads may then run.
            if (!worker.claim()) {
                return true;
            }
            size.decrementAndGet();
            engine.host().log().troubleWith("starting a thread", failure);
            engine.runState().terminateIfDone();
            return false;
        }
    }

    /** Takes the calling worker off the count, if more than {@code keep} are on it. It must then call balance. */
    boolean tryRetire(int keep) {
        for (int workers = size.get(); workers > keep; workers = size.get()) {
            if (size.compareAndSet(workers, workers - 1)) {
                return true;
            }
        }
        return false;
    }

    /** Makes this thread one of the pool's. */
    Runner enlist() {
        Runner runner = Runner.attach(engine.host(), engine.waits(), source.tenure() != ThreadSource.Tenure.ONE_TASK);
        runners.add(runner);
        return runner;
    }

    void discharge(Runner runner) {
        runners.remove(runner);
        runner.detach();
    }

    void countBusy(int change) {
        busy.addAndGet(change);
    }

    /** Whether the current thread belongs to this pool. */
    boolean includesCurrentThread() {
        Runner runner = Runner.current();
        return (runner != null && runner.serves(engine.host())) || source.ownsCurrentThread();
    }

    ThreadSource source() {
        return source;
    }

    /** The workers that have a thread, and any stand-ins. */
    public Collection<Runner> runners() {
        return runners;
    }

    public int size() {
        return size.get();
    }

    /** How many threads are running an item now. */
    public int active() {
        return (int) runners.stream().filter(runner -> runner.item() != null).count();
    }

    public int busy() {
        return busy.get();
    }

    /** Whether there are workers, and none of them is idle. */
    public boolean isAllBusy() {
        return busy.get() >= Math.max(1, size.get());
    }

    public int threads() {
        return source.threads(size.get());
    }

    public int largest() {
        return largest.accumulateAndGet(threads(), Math::max);
    }
}
