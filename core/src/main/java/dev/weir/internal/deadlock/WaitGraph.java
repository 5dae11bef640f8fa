package dev.weir.internal.deadlock;

import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.Wait;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one wait depends on, across pools, by the rules of {@link Dependencies}.
 *
 * <p>Whatever needs nothing that Weir knows of is <em>live</em>, and so is whatever needs only live things. The rest is
 * stuck. Every doubt counts as live, so a pool that is merely busy is never found stuck.
 *
 * <p>The search is depth first, and leaves a pool at its first live thread. So its cost grows with the cycle or with one
 * path out, not with the number of waiters.
 */
final class WaitGraph {

    private final IdentityHashMap<Object, Node> nodes = new IdentityHashMap<>();
    private final IdentityHashMap<WorkerState, Wait> waits = new IdentityHashMap<>();

    /** As they were when met. Another thread may rescue one since, and without it the graph would look like a cycle. */
    private final Set<Task> queued = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Node root;

    private boolean mayEndByItself;

    private WaitGraph(WorkerState waiter) {
        Deque<Node> path = new ArrayDeque<>();
        root = nodeFor(waiter, path);
        while (!path.isEmpty() && root.isStuck()) {
            Node node = path.element();
            if (node.isStuck() && node.unexplored.hasNext()) {
                link(node, nodeFor(node.unexplored.next(), path));
            } else {
                path.pop();
                node.explored = true;
                if (node.isStuck() && node.stuckNeeds == 0) {
                    markLive(node);
                }
            }
        }
    }

    private Node nodeFor(Object subject, Deque<Node> path) {
        Node node = nodes.get(subject);
        if (node == null) {
            node = new Node(subject, needsOf(subject));
            nodes.put(subject, node);
            path.push(node);
        }
        return node;
    }

    private static void link(Node node, Node needed) {
        node.needs.add(needed);
        if (needed.isStuck()) {
            node.stuckNeeds++;
            needed.neededBy.add(node);
        } else if (node.needsAny) {
            markLive(node);
        }
    }

    private static void markLive(Node first) {
        first.live = true;
        for (Deque<Node> todo = new ArrayDeque<>(List.of(first)); !todo.isEmpty(); ) {
            for (Node dependent : todo.remove().neededBy) {
                dependent.stuckNeeds--;
                if (dependent.isStuck() && (dependent.needsAny || (dependent.explored && dependent.stuckNeeds == 0))) {
                    dependent.live = true;
                    todo.add(dependent);
                }
            }
        }
    }

    /**
     * The graph of a wait that is stuck, or null.
     *
     * <p>The threads move while we look, so one reading could piece a cycle together from different moments. But if the
     * same waits were in place before and after a second reading, nothing moved during that one.
     */
    static @Nullable WaitGraph ofStuck(WorkerState waiter, Wait wait) {
        var first = new WaitGraph(waiter);
        if (!first.root.isStuck() || !wait.equals(first.waits.get(waiter))) {
            return null;
        }
        var second = new WaitGraph(waiter);
        if (!second.root.isStuck() || !second.stuckThreadsStillWaitAsIn(first)) {
            return null;
        }
        // A future that ends during one reading may be missed by that one.
        second.mayEndByItself = first.hasWayOut() || second.hasWayOut();
        return second;
    }

    private boolean hasWayOut() {
        return nodes.values().stream()
                .filter(Node::isStuck)
                .anyMatch(node ->
                        node.timed || node.needs.stream().anyMatch(needed -> needed.live && needed.pendingFuture));
    }

    /** Whether a timeout will end one of the stuck parts, or a future that is not stuck may yet fail one. */
    boolean mayEndByItself() {
        return mayEndByItself;
    }

    /** Whether these are threads that were found stuck, and are still in the same waits. */
    boolean areStillStuck(List<WorkerState> threads) {
        return !threads.isEmpty() && threads.stream().allMatch(this::isStillStuck);
    }

    private boolean isStillStuck(WorkerState thread) {
        Wait wait = waits.get(thread);
        return wait != null
                && Objects.requireNonNull(nodes.get(thread)).isStuck()
                && wait.equals(thread.currentWait())
                && !wait.future().isDone();
    }

    private boolean stuckThreadsStillWaitAsIn(WaitGraph earlier) {
        return waits.entrySet().stream()
                .filter(entry ->
                        Objects.requireNonNull(nodes.get(entry.getKey())).isStuck())
                .allMatch(entry ->
                        entry.getValue().equals(earlier.waits.get(entry.getKey())) && isStillStuck(entry.getKey()));
    }

    /** Notes the waits and the queued tasks as they are read. */
    private Needs needsOf(Object subject) {
        if (subject instanceof Task task) {
            if (!Dependencies.isQueued(task)) {
                return Dependencies.ofUnqueued(task);
            }
            queued.add(task);
            return Dependencies.ofQueued(task);
        }
        if (subject instanceof WorkerState worker) {
            Wait wait = worker.currentWait();
            if (wait != null) {
                waits.put(worker, wait);
            }
            return Dependencies.ofThread(worker, wait);
        }
        return Dependencies.of(subject);
    }

    /**
     * The queued tasks in the way, in groups. The first group is what the wait itself needs; each later one is what the
     * threads of the pools met so far need.
     */
    List<List<Task>> queuedTasks() {
        List<List<Task>> groups = new ArrayList<>();
        Deque<Node> todo = new ArrayDeque<>(List.of(root));
        while (!todo.isEmpty()) {
            List<Task> group = new ArrayList<>();
            Deque<Node> pools = new ArrayDeque<>();
            while (!todo.isEmpty()) {
                Node node = todo.remove();
                if (node.subject instanceof Task task && queued.contains(task)) {
                    group.add(task);
                }
                for (Node needed : node.needs) {
                    boolean isPool = Dependencies.isAnyThread(needed.subject);
                    if (needed.isStuck() && !needed.visited) {
                        needed.visited = true;
                        (isPool ? pools : todo).add(needed);
                    }
                }
            }
            groups.add(group);
            todo = pools;
        }
        return groups;
    }

    /** Whether a task in the way waits for its key. */
    boolean involvesKey() {
        return nodes.values().stream()
                .anyMatch(node -> node.isStuck() && node.subject instanceof Task task && task.isDeferred());
    }

    /** It counts as stuck until it is shown to be live. */
    private static final class Node {

        final Object subject;
        final boolean needsAny;
        final Iterator<?> unexplored;

        final boolean timed;
        final boolean pendingFuture;
        final List<Node> needs = new ArrayList<>();

        final List<Node> neededBy = new ArrayList<>();
        int stuckNeeds;
        boolean explored;
        boolean live;
        boolean visited;

        Node(Object subject, Needs needs) {
            this.subject = subject;
            this.needsAny = needs.any();
            this.timed = needs.timed();
            this.pendingFuture = subject instanceof Future<?> future && !future.isDone();
            this.unexplored = needs.parts().iterator();
        }

        boolean isStuck() {
            return !live;
        }
    }
}
