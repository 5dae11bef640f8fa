package dev.weir.internal.engine;

import dev.weir.internal.engine.IdleWorkers.Sleeper;
import dev.weir.internal.engine.ThreadSource.Tenure;
import dev.weir.internal.queue.SegmentQueue;
import dev.weir.internal.task.Runner;
import dev.weir.internal.time.Clock;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One worker's life: take an item, have it run, and when there is none, search, sleep or retire. */
final class Worker implements Runnable {

    /** How many tasks of one key a worker runs before that key goes to the back of the queue. */
    private static final int MOST_IN_A_ROW = 64;

    private final Engine engine;
    private final Crew crew;
    private final SegmentQueue queue;
    private final Tenure tenure;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private boolean busy;
    private boolean searcher;
    private boolean retired;
    private @Nullable Sleeper sleeper;

    /** When this worker first went to sleep after its last item; 0 if it has not. */
    private long idleSince;

    Worker(Engine engine, Tenure tenure) {
        this.engine = engine;
        this.crew = engine.crew();
        this.queue = engine.queue();
        this.tenure = tenure;
    }

    /** Decides between starting and being called off. */
    boolean claim() {
        return claimed.compareAndSet(false, true);
    }

    @Override
    public void run() {
        if (claim()) {
            work(null);
        }
    }

    private void work(@Nullable Runner inherited) {
        Runner runner = inherited;
        boolean goesOn = false;
        try {
            runner = inherited == null ? crew.enlist() : inherited.moveHere();
            if (tenure == Tenure.ONE_TASK) {
                goesOn = runNext(runner) && tryGoOnInFreshThread(runner);
                return;
            }
            while (runNext(runner)) {
                // Each item lives in a frame of its own, so that a sleeping worker keeps none alive.
            }
        } finally {
            if (!goesOn) {
                leave(runner);
            }
        }
    }

    /** While tasks wait, this is cheaper than leaving and having a new worker start in this one's place. */
    private boolean tryGoOnInFreshThread(Runner runner) {
        if (queue.isEmpty()) {
            return false;
        }
        try {
            crew.source().start(() -> work(runner));
            return true;
        } catch (RuntimeException | OutOfMemoryError noThread) {
            return false;
        }
    }

    private boolean runNext(Runner runner) {
        if (crew.tryRetire(engine.tuning().max())) {
            retired = true;
            return false;
        }
        Object item = queue.poll();
        if (item == null && tenure == Tenure.RESIDENT) {
            setBusy(false);
            item = awaitItem();
        }
        if (item == null) {
            return false;
        }
        if (!busy) {
            runner.readClock(Clock.now());
            setBusy(true);
        }
        engine.run(item, runner, tenure == Tenure.ONE_TASK ? 1 : MOST_IN_A_ROW);
        return true;
    }

    /** Returns null once this worker has retired. */
    private @Nullable Object awaitItem() {
        IdleWorkers idle = engine.idle();
        searcher = idle.tryBecomeSearcher();
        idleSince = 0;
        while (true) {
            Object item = queue.poll();
            if (item == null && searcher && engine.patience().await(queue, waiting -> !waiting.isEmpty())) {
                continue;
            }
            if (item != null) {
                stopSearching();
                return item;
            }
            if (idleSince == 0) {
                idleSince = Clock.now();
            }
            searcher = idle.sleep(sleeper(), searcher);
            if (crew.tryRetire(searcher ? engine.tuning().max() : workersToKeep())) {
                retired = true;
                return null;
            }
        }
    }

    private Sleeper sleeper() {
        if (sleeper == null) {
            sleeper = new Sleeper(this::nanosLeft);
        }
        return sleeper;
    }

    /** How long an idle worker stays. At most the residents ever sleep without limit, since they ask after the others. */
    private long nanosLeft() {
        Tuning tuning = engine.tuning();
        if (crew.size() > workersToKeep()) {
            return 0;
        }
        if (crew.size() <= tuning.residents()) {
            return Long.MAX_VALUE;
        }
        long keepAlive = tuning.settings().keepAlive().toNanos();
        long left = idleSince + keepAlive - Clock.now();
        // Overdue but kept: the last worker, while tasks are parked.
        return left > 0 ? left : Math.max(keepAlive, Tuning.TICK);
    }

    private int workersToKeep() {
        if (engine.runState().isDrained()) {
            return 0;
        }
        Tuning tuning = engine.tuning();
        if (crew.size() <= tuning.residents()
                || Clock.now() - idleSince < tuning.settings().keepAlive().toNanos()) {
            return tuning.max();
        }
        // The last worker stays for parked tasks: it keeps the JVM alive, and its successor might fail to start.
        return Math.max(tuning.residents(), engine.places().parked() > 0 ? 1 : 0);
    }

    private void stopSearching() {
        if (searcher) {
            searcher = false;
            engine.idle().stopSearching();
        }
    }

    private void setBusy(boolean now) {
        if (busy != now) {
            busy = now;
            crew.countBusy(now ? 1 : -1);
        }
    }

    private void leave(@Nullable Runner runner) {
        stopSearching();
        setBusy(false);
        if (runner != null) {
            crew.discharge(runner);
        }
        if (!retired) {
            crew.tryRetire(0);
        }
        Thread.interrupted();
        engine.workerLeft();
    }
}
