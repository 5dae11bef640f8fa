package dev.weir.internal.fair;

import dev.weir.TaskRule;
import dev.weir.internal.fair.Ticket.State;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.queue.TaskQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which task gets a free thread, and which is refused before the queue is full. It is given the time and takes no
 * lock, so it can be tested without threads.
 *
 * <p>The {@link Lane} that has used the least weighted thread time goes next, and within it the {@link Flow} that has used
 * the least. A lane waits while its {@link Cap} is reached, and heavy flows wait while the {@link Reserve} needs the thread.
 */
final class FairScheduler {

    /** A flow stays heavy until its queue is empty, and for this long after it was last refused. */
    private static final long HEAVY_FOR = TimeUnit.SECONDS.toNanos(1);

    private static final double LONG_BACKLOG = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long CATCH_UP = TimeUnit.SECONDS.toNanos(3);

    /** The share of the queue timeout that a flow's backlog may take. The rest allows for tasks that run long. */
    private static final double TIMEOUT_BUDGET = 0.7;

    private final Lanes lanes = new Lanes();
    private final Chain<Ticket> runningTickets = new Chain<>();
    private final Reserve reserve = new Reserve();

    private int threads = 1;
    private int queueCapacity;

    private int waiting;
    private int queued;
    private int running;
    private int heavyQueued;
    private int heavyRunning;

    /** The flow that last had the longest queue as it was added to. */
    private @Nullable Flow longest;

    /** As a lane's, but among the lanes. */
    private double clock;

    void setSize(int threads, int queueCapacity) {
        this.threads = threads;
        this.queueCapacity = queueCapacity;
    }

    /** Applies to the tasks that are queued or running too. Deferred ones move when they are queued. */
    void setRules(Map<String, TaskRule> next, long now) {
        if (!lanes.setRules(next)) {
            return;
        }
        List<Ticket> tickets = new ArrayList<>();
        visitQueued(tickets::add);
        tickets.sort(Comparator.comparingLong(ticket -> ticket.since));
        for (Ticket ticket = runningTickets.first(); ticket != null; ticket = ticket.next) {
            tickets.add(ticket);
        }
        for (Ticket ticket : tickets) {
            boolean wasRunning = ticket.state == State.RUNNING;
            long since = ticket.since;
            moveIfRuleChanged(ticket);
            if (ticket.state == State.DEFERRED && wasRunning) {
                start(ticket, since);
            } else if (ticket.state == State.DEFERRED) {
                enqueue(ticket, now);
                ticket.since = since;
            }
        }
        lanes.dropEmpty();
    }

    // The way in.

    /** Why the task should not get a slot, or null. Its lane's weight is how many times the free room its flow may hold. */
    @Nullable
    Refusal judge(Ticket ticket, boolean mayBeLate, long timeout) {
        Lane lane = lanes.of(ticket);
        Flow flow = lane.find(ticket.group);
        if (flow == null ? !lane.cap.isLimited() : startsAtOnce(flow)) {
            return null;
        }
        int backlog = flow == null ? 0 : flow.waiting;
        boolean heldBack = lane.cap.held >= lane.cap.max || (flow != null && flow.heavy);
        Refusal refusal = null;
        if ((backlog > 0 || heldBack) && backlog >= (long) lane.weight * (queueCapacity - waiting)) {
            refusal = Refusal.OVER_SHARE;
        } else if (mayBeLate && flow != null && expectedWait(flow) > TIMEOUT_BUDGET * timeout) {
            refusal = Refusal.TOO_LATE;
        }
        return refusal;
    }

    private boolean startsAtOnce(Flow flow) {
        Lane lane = flow.lane;
        int ahead = flow.heavy ? queued : queued - heavyQueued;
        return lane.cap.held < lane.cap.max
                && flow.waiting < threads
                && running + ahead < threads
                && (!flow.heavy || heavyRunning + heavyQueued < heavyLimit(lane));
    }

    private double expectedWait(Flow flow) {
        double share = flow.running > 0
                ? flow.running
                : Math.min(1, (double) threads / flow.lane.flows().size());
        return flow.samples == 0 ? 0 : flow.queued * flow.estimate / share;
    }

    /** A flow that is refused while it holds its share or more wants more than it can get, even if the queue is short. */
    void noteRefusal(Ticket ticket, long now) {
        Flow flow = lanes.of(ticket).find(ticket.group);
        if (flow != null) {
            flow.rejected++;
            if (flow.held() > 1 && (long) flow.held() * lanes.flowCount() >= waiting + running) {
                flow.heavyUntil = now + HEAVY_FOR;
                markHeavy(flow, now);
            }
        }
    }

    /** Counts a task that has a slot against its flow. If this throws, nothing has changed. */
    void register(Ticket ticket) {
        Lane lane = lanes.of(ticket);
        ticket.flow = lane.open(ticket.group);
        ticket.state = State.DEFERRED;
        ticket.flow.waiting++;
        lane.cap.held++;
        waiting++;
    }

    /** If this throws, the task is not queued. */
    void enqueue(Ticket ticket, long now) {
        if (ticket.state == State.OUTSIDE) {
            register(ticket);
        } else {
            moveIfRuleChanged(ticket);
        }
        Flow flow = ticket.flow;
        Lane lane = flow.lane;
        ticket.state = State.QUEUED;
        ticket.since = now;
        flow.queue.addLast(ticket);
        if (lane.queued == 0) {
            lane.catchUp(clock, lane.weight);
        }
        countQueued(flow, 1);
        if (flow.queued == 1) {
            lane.beginWaiting(flow);
        }
        if (longest == null || flow.queued > longest.queued) {
            longest = flow;
        }
        if (wantsTooMuch(flow)) {
            markHeavy(flow, now);
        }
    }

    /** Beside a flood, a burst of quick tasks does not count: the flow would be shut out of the reserve that is meant for it. */
    private boolean wantsTooMuch(Flow flow) {
        return flow.queued + flow.running > threads
                && (heavyRunning == 0 || flow.samples == 0 || flow.queued * flow.estimate > threads * LONG_BACKLOG);
    }

    private void moveIfRuleChanged(Ticket ticket) {
        if (lanes.of(ticket) != ticket.flow.lane) {
            remove(ticket);
            register(ticket);
        }
    }

    // Choosing.

    boolean hasReady() {
        for (int i = 0; i < lanes.size(); i++) {
            if (isReady(lanes.get(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean isReady(Lane lane) {
        return lane.queued > 0 && !lane.cap.isReached() && (lane.hasQuietTasks() || heavyRunning < heavyLimit(lane));
    }

    private int heavyLimit(Lane lane) {
        int reserved = reserve.against(lane.priority);
        return reserved == 0 ? Integer.MAX_VALUE : Math.max(1, threads - reserved);
    }

    /** Starts the task that should have the next thread, or returns null. */
    @Nullable
    Ticket poll(long now) {
        Lane best = null;
        boolean reserveInUse = false;
        for (int i = 0; i < lanes.size(); i++) {
            Lane lane = lanes.get(i);
            if (lane.cap.isReached()) {
                lane.used = Math.max(lane.used, clock); // Waiting at a cap earns no credit.
            } else if (!isReady(lane)) {
                reserveInUse |= lane.queued > 0;
            } else if (best == null || lane.used < best.used || (lane.used == best.used && lane.weight > best.weight)) {
                best = lane;
            }
        }
        if (best == null) {
            return null;
        }
        if (!reserveInUse) {
            clock = Math.max(clock, best.used);
        }
        Flow flow = best.choose(heavyRunning < heavyLimit(best));
        Ticket ticket = Objects.requireNonNull(flow.queue.first());
        flow.meanWait += (now - ticket.since - flow.meanWait) / 8;
        dequeue(ticket);
        start(ticket, now);
        return ticket;
    }

    private void start(Ticket ticket, long now) {
        Flow flow = ticket.flow;
        ticket.state = State.RUNNING;
        ticket.since = now;
        ticket.charged = flow.estimate;
        runningTickets.addLast(ticket);
        flow.waiting--;
        waiting--;
        countRunning(flow, 1);
        flow.lane.charge(flow, ticket.charged);
    }

    // The way out.

    /** Call when a task has run. */
    void finish(Ticket ticket, long now) {
        if (ticket.state == State.RUNNING) {
            Flow flow = ticket.flow;
            long nanos = now - ticket.since;
            flow.lane.charge(flow, nanos - ticket.charged);
            flow.learn(nanos);
            flow.lane.learn(nanos);
            ticket.charged = 0;
            noteRun(flow, nanos, now);
            reserve.update(threads, now);
        }
        remove(ticket);
    }

    /**
     * A flood that takes every thread makes quiet flows look heavy until they catch up. One that does so soon, beside an
     * older flood, was quiet all along, and the reserve has to know.
     */
    private void noteRun(Flow flow, long nanos, long now) {
        if (!flow.heavy) {
            reserve.addQuiet(flow, nanos, now);
            return;
        }
        flow.nanosWhileHeavy += nanos;
        if (flow.queued == 0 && now > flow.heavyUntil) {
            setHeavy(flow, false);
            if (longest != null
                    && longest.heavy
                    && longest.heavySince < flow.heavySince
                    && now - flow.heavySince < CATCH_UP) {
                reserve.addCaughtUp(flow, threads, now);
            }
        }
    }

    /** Forgets a task in any state. */
    void remove(Ticket ticket) {
        if (ticket.state == State.OUTSIDE) {
            return;
        }
        Flow flow = ticket.flow;
        if (ticket.state == State.RUNNING) {
            runningTickets.remove(ticket);
            countRunning(flow, -1);
            if (ticket.charged != 0) {
                flow.lane.charge(flow, -ticket.charged); // It expired as it was about to start.
            }
        } else {
            if (ticket.state == State.QUEUED) {
                dequeue(ticket);
            }
            flow.waiting--;
            waiting--;
        }
        ticket.state = State.OUTSIDE;
        flow.lane.cap.held--;
        if (flow.held() == 0) {
            flow.lane.close(flow);
        }
    }

    private void dequeue(Ticket ticket) {
        Flow flow = ticket.flow;
        flow.queue.remove(ticket);
        countQueued(flow, -1);
        if (flow.queued == 0) {
            flow.lane.endWaiting(flow);
            longest = longest == flow ? null : longest;
        }
    }

    /** The flow from which to evict for this task: its own if it is over its share, or else the longest. */
    @Nullable
    Flow victimFor(Ticket newcomer) {
        Flow own = lanes.of(newcomer).find(newcomer.group);
        boolean overShare = own != null
                && own.queued > 0
                && (queueCapacity > waiting || longest == null || own.queued >= longest.queued);
        return overShare ? own : longest;
    }

    /** Call now and then. It charges tasks that run longer than was expected, so that one which hangs is noticed. */
    void tick(long now) {
        for (Ticket ticket = runningTickets.first(); ticket != null; ticket = ticket.next) {
            double overrun = now - ticket.since - ticket.charged;
            if (overrun > 0) {
                ticket.charged += overrun;
                ticket.flow.lane.charge(ticket.flow, overrun);
            }
        }
        reserve.update(threads, now);
        lanes.shrinkIdle();
    }

    // Counts.

    private void markHeavy(Flow flow, long now) {
        if (!flow.heavy) {
            flow.heavySince = now;
            flow.nanosWhileHeavy = 0;
            if (heavyQueued + heavyRunning == 0) {
                reserve.forgetIfOnly(flow);
            } else {
                reserve.holdUntil(now + CATCH_UP);
            }
            setHeavy(flow, true);
        }
    }

    private void setHeavy(Flow flow, boolean heavy) {
        flow.lane.setHeavy(flow, heavy);
        heavyQueued += heavy ? flow.queued : -flow.queued;
        heavyRunning += heavy ? flow.running : -flow.running;
    }

    private void countQueued(Flow flow, int change) {
        flow.queued += change;
        flow.lane.queued += change;
        queued += change;
        heavyQueued += flow.heavy ? change : 0;
    }

    private void countRunning(Flow flow, int change) {
        flow.running += change;
        flow.lane.running += change;
        flow.lane.cap.running += change;
        running += change;
        heavyRunning += flow.heavy ? change : 0;
    }

    int queued() {
        return queued;
    }

    // Looking.

    Stream<Flow> flows() {
        return lanes.flows();
    }

    @Nullable
    Flow longest() {
        return longest;
    }

    /** As {@link TaskQueue#visit}, with a list for each flow. */
    void visitQueued(Predicate<Ticket> visitor) {
        flows().forEach(flow -> {
            for (Ticket ticket = flow.queue.first(); ticket != null && visitor.test(ticket); ) {
                ticket = ticket.next;
            }
        });
    }

    /** The running tasks of which one has to finish before this queued one may start; null if any free thread will do. */
    @Nullable
    List<Ticket> heldBackBy(Ticket queuedTicket) {
        if (queuedTicket.state != State.QUEUED) {
            return null;
        }
        Lane lane = queuedTicket.flow.lane;
        boolean capped = lane.cap.isReached();
        if (!capped && (!queuedTicket.flow.heavy || heavyRunning < heavyLimit(lane))) {
            return null;
        }
        List<Ticket> rivals = new ArrayList<>();
        for (Ticket ticket = runningTickets.first(); ticket != null; ticket = ticket.next) {
            if (capped ? ticket.flow.lane.cap == lane.cap : ticket.flow.heavy) {
                rivals.add(ticket);
            }
        }
        return rivals;
    }
}
