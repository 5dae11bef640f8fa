package dev.weir.internal.engine;

import dev.weir.Outcome;
import dev.weir.PoolSettings;
import dev.weir.internal.queue.SegmentQueue;
import dev.weir.internal.stats.Sampler;
import dev.weir.internal.task.Command;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Host;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Runner;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waits;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.Courtesy;
import dev.weir.internal.time.Patience;
import dev.weir.internal.time.Timekeeper;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The path of a task through a pool: claim one of the {@link Places}, join the queue, have a worker woken or started, run,
 * and free the place. It is also the direct {@link Route}; the others are built from its public steps.
 */
public final class Engine implements Route {

    private final Host host;
    private final Timekeeper timekeeper;
    private final Places places;
    private final SegmentQueue queue;
    private final IdleWorkers idle;
    private final Patience patience;
    private final Doorway doorway = new Doorway();
    private final Sampler sampler = new Sampler();
    private final List<Backlog> backlogs = new CopyOnWriteArrayList<>();
    private final Vitals vitals = new Vitals(this);
    private final Shedder shedder = new Shedder(this);
    private final Crew crew;
    private final RunState runState;
    private final Waits waits;

    private volatile Tuning tuning;

    public Engine(
            Host host, PoolSettings settings, ThreadSource source, Timekeeper timer, Function<Engine, Waits> waits) {
        this.host = host;
        this.timekeeper = timer;
        this.tuning = Tuning.of(settings);
        host.propagation().setRunTimeLimited(settings.runTimeout() != null);
        Courtesy courtesy = host.courtesy();
        Patience forTurn = Patience.forTurn(courtesy);
        this.places = new Places(courtesy::stepAside);
        this.queue = new SegmentQueue(courtesy::stepAside);
        this.idle = new IdleWorkers(
                () -> !queue.isEmpty(),
                chosen -> forTurn.await(chosen, BooleanSupplier::getAsBoolean),
                this::chooseSleeper);
        this.patience = Patience.forTask(courtesy);
        courtesy.measureBy(places::freed);
        this.crew = new Crew(this, source);
        this.runState = new RunState(this);
        this.waits = waits.apply(this);
        runState.onTermination(source::close);
    }

    /**
     * On a crowded machine the kernel runs a waking thread at once only if that has had little time lately, so spreading
     * the work cuts the wait. It would keep surplus workers from timing out, so a pool that has some does not.
     */
    private <S> @Nullable S chooseSleeper(Deque<S> sleepers) {
        boolean takeTurns = host.courtesy().isPaused() && crew.size() <= tuning.residents();
        return takeTurns ? sleepers.pollLast() : sleepers.pollFirst();
    }

    // The way in.

    @Override
    public boolean tryAdmit(Task task) {
        if (!tryClaim(task)) {
            return false;
        }
        enqueueOwn(task);
        return true;
    }

    /** Admits an action with no allocation, unless it is to be timed. */
    public boolean tryAdmitBare(Runnable action) {
        Tuning current = tuning;
        long ticket = current.hasTimeLimit() ? Places.REFUSED : places.tryClaim(current.bound());
        if (ticket == Places.REFUSED) {
            return false;
        }
        int weight = sampler.weightOf(ticket);
        enqueueOwn(weight == 0 ? action : admitted(command(action), weight, current, false));
        return true;
    }

    /** Gives a place to a task that is ready to be queued. */
    public boolean tryClaim(Task task) {
        Tuning current = tuning;
        long ticket = places.tryClaim(Door.boundFor(task, current));
        if (ticket == Places.REFUSED) {
            return false;
        }
        admitted(task, sampler.weightOf(ticket), current, false);
        return true;
    }

    private Task admitted(Task task, int weight, Tuning current, boolean parked) {
        long now = 0;
        if (weight > 0 || current.hasTimeLimit()) {
            now = Clock.now();
            timekeeper.wakeBy(now + current.horizon());
        }
        task.admit(now, weight, parked);
        return task;
    }

    /**
     * Gives a place to a task that has to wait for its key, or with a {@code due} other than 0 for that time. Such tasks
     * may fill the queue's capacity but not the threads' share of the bound, which others could use at once.
     */
    public boolean tryClaimParked(Task task, long due) {
        Tuning current = tuning;
        if (!places.tryPark(current.settings().queueCapacity())) {
            return false;
        }
        long ticket = places.tryClaim(current.bound());
        if (ticket == Places.REFUSED) {
            places.unpark();
        } else if (due == 0) {
            admitted(task, sampler.weightOf(ticket), current, true);
        } else {
            task.admit(due, sampler.weightOf(ticket), true);
        }
        return ticket != Places.REFUSED;
    }

    /** Parks a task in the place of one that has ended without freeing it. */
    public void inheritPlace(Task heir, long due) {
        vitals.countUnplaced();
        places.tryPark(Long.MAX_VALUE);
        heir.admit(due, 1, true);
    }

    /** Queues what the current thread is submitting, and throws if no thread can be had for it. */
    public void enqueueOwn(Object item) {
        if (!enqueue(item)) {
            shedder.shed(item);
        }
    }

    /** Makes a parked task ready, unless it has been withdrawn. The caller then has to run it or queue it. */
    public boolean unpark(Task task) {
        if (!task.unpark()) {
            return false;
        }
        places.unpark();
        doorway.wakeFirst();
        return true;
    }

    /** Queues a task that has been unparked. */
    public void enqueueReady(Task task) {
        if (!enqueue(task)) {
            shedder.shed(null);
        }
        if (!task.isWaiting()) {
            queue.remove(task); // Races with a cancellation that looked in the queue before the task was there.
        }
    }

    private boolean enqueue(Object item) {
        queue.add(item);
        idle.signal();
        return crew.serveArrival(tuning);
    }

    /** Starts whatever workers are missing. */
    public void balance() {
        if (!crew.balance()) {
            shedder.shed(null);
        }
    }

    // On a worker.

    /**
     * Runs an item that was taken from the queue, and then up to {@code mostInARow - 1} tasks that each waited for the one
     * before. Leaves the thread clean.
     */
    void run(Object item, Runner runner, int mostInARow) {
        Task next = runOne(item, runner);
        for (int inARow = 1; next != null && inARow < mostInARow && mayJumpQueue(); inARow++) {
            balance(); // A submitter may have seen this worker as free, between the two tasks.
            next = runOne(next, runner);
        }
        if (next != null) {
            enqueueReady(next);
        }
    }

    /** Keys take turns, unless nobody else waits, or tasks are so tiny that taking turns would be most of their cost. */
    private boolean mayJumpQueue() {
        return (sampler.isFlooded() || queue.isEmpty()) && crew.size() <= tuning.max();
    }

    private @Nullable Task runOne(Object item, Runner runner) {
        // Races with shutdownNow, which sets its flag and then interrupts: clearing first loses neither.
        Thread.interrupted();
        if (runState.isStopping()) {
            runner.thread().interrupt();
        }
        Task next = null;
        if (!(item instanceof Task task)) {
            runner.run((Runnable) item);
            free();
        } else {
            long now = task.since() == 0 ? 0 : Clock.now();
            if (now == 0 || !expire(task, now)) {
                next = task.run(runner, now);
                runner.deferredStages().runAll();
            }
        }
        runner.tidy();
        return next;
    }

    /** Ends the task if it has waited past {@code queue-timeout}. */
    public boolean expire(Task task, long now) {
        long limit = tuning.queueTimeout();
        if (task.since() == 0 || now - task.since() < limit || !task.isDroppable()) {
            return false;
        }
        DroppedTask expired = task.drop(Outcome.EXPIRED);
        if (expired != null) {
            expired.end(Refusals.dropped(this, task, "it waited past its queue-timeout of " + Clock.format(limit)));
        }
        return expired != null;
    }

    /**
     * Starts a thread beyond the maximum, or throws. The errand is handed the means to run a task that it has taken from
     * the queue. {@code afterwards} runs once the thread is no longer the pool's.
     */
    public void startStandIn(Consumer<Consumer<Task>> errand, Runnable afterwards) {
        crew.source().startExtra(() -> {
            Runner runner = crew.enlist();
            try {
                errand.accept(task -> run(task, runner, 1));
            } finally {
                crew.discharge(runner);
                afterwards.run();
            }
        });
    }

    /** The worker may have been counted on for a task that came as it left. */
    void workerLeft() {
        if (!queue.isEmpty()) {
            idle.signal();
            balance();
        }
        runState.terminateIfDone();
    }

    // The way out.

    @Override
    public void withdrawn(Task task, boolean wasParked) {
        if (wasParked) {
            places.unpark();
        } else {
            queue.remove(task);
        }
        free();
    }

    @Override
    public void finished(Task task) {
        free();
    }

    public void free() {
        places.free();
        doorway.wakeFirst();
        runState.afterFree();
    }

    /** Applies new settings. Callers take turns. Follow with {@link #adjust}. */
    public void retune(PoolSettings settings) {
        crew.source().resize(settings.maxSize());
        host.propagation().setRunTimeLimited(settings.runTimeout() != null);
        tuning = Tuning.of(settings);
    }

    /** Brings workers, blocked submitters and the timer in line with the settings. */
    public void adjust() {
        PoolSettings settings = tuning.settings();
        idle.stir();
        doorway.wakeFirst();
        crew.fill(settings.prestart() ? settings.coreSize() : 0);
        balance();
        if (places.held() > 0) {
            timekeeper.wakeBy(Clock.now());
        }
    }

    // What others may see.

    /** Makes a bare item that has been taken from the queue fit to be withdrawn. */
    Task asTask(Object item) {
        if (item instanceof Task task) {
            return task;
        }
        Task task = command((Runnable) item);
        task.admit(0, 0, false);
        return task;
    }

    private Task command(Runnable action) {
        return new Command(this, host.statistics().labelOf(action), Context.EMPTY, action);
    }

    public void addBacklog(Backlog backlog) {
        backlogs.add(backlog);
    }

    /** As {@link Backlog#visit}, for all of them. */
    public void visitParked(Predicate<Task> visitor) {
        backlogs.forEach(backlog -> backlog.visit(visitor));
    }

    @Override
    public boolean isDirect() {
        return true;
    }

    @Override
    public Host host() {
        return host;
    }

    @Override
    public Waits waits() {
        return waits;
    }

    public Tuning tuning() {
        return tuning;
    }

    public SegmentQueue queue() {
        return queue;
    }

    public Vitals vitals() {
        return vitals;
    }

    public Crew crew() {
        return crew;
    }

    public RunState runState() {
        return runState;
    }

    public Timekeeper timekeeper() {
        return timekeeper;
    }

    public Sampler sampler() {
        return sampler;
    }

    Places places() {
        return places;
    }

    IdleWorkers idle() {
        return idle;
    }

    Patience patience() {
        return patience;
    }

    Doorway doorway() {
        return doorway;
    }
}
