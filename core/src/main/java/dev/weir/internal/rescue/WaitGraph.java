package dev.weir.internal.rescue;

import dev.weir.internal.task.Awaitable;
import dev.weir.internal.task.Awaitable.Needs;
import dev.weir.internal.task.Runner;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one wait depends on, across pools.
 *
 * <pre>
 * a future       needs its task, or its sources
 * a running task needs its thread, and a thread needs the future that it waits for
 * a queued task  needs any one thread of its pool
 * a parked task  needs the head of its key
 * </pre>
 *
 * Whatever needs nothing that Weir knows of is <em>live</em>, and so is whatever needs only live things. The rest is
 * stuck. Every doubt counts as live, so a pool that is merely busy is never found stuck.
 */
final class WaitGraph {

    private final IdentityHashMap<Object, Node> nodes = new IdentityHashMap<>();
    private final IdentityHashMap<Runner, Waits.Wait> waits = new IdentityHashMap<>();
    private final Node root;

    private WaitGraph(Runner waiter) {
        root = new Node(waiter);
        nodes.put(waiter, root);
        Deque<Node> live = new ArrayDeque<>();
        for (Deque<Node> todo = new ArrayDeque<>(List.of(root)); !todo.isEmpty(); ) {
            expand(todo.remove(), todo, live);
        }
        while (!live.isEmpty()) {
            for (Node dependent : live.remove().neededBy) {
                if (--dependent.missing == 0) {
                    live.add(dependent);
                }
            }
        }
    }

    /**
     * The graph of a thread that is stuck for good, or null.
     *
     * <p>The threads move while we look, so one reading could piece a cycle together from different moments. But if the
     * same waits were in place before and after a second reading, nothing moved during that one.
     */
    static @Nullable WaitGraph ofStuck(Runner waiter) {
        var first = new WaitGraph(waiter);
        if (!first.root.isStuck()) {
            return null;
        }
        var second = new WaitGraph(waiter);
        return second.root.isStuck() && second.stuckThreadsStillWaitAsIn(first) ? second : null;
    }

    private boolean stuckThreadsStillWaitAsIn(WaitGraph earlier) {
        return waits.entrySet().stream()
                .filter(entry ->
                        Objects.requireNonNull(nodes.get(entry.getKey())).isStuck())
                .allMatch(entry -> entry.getValue().equals(earlier.waits.get(entry.getKey()))
                        && entry.getValue().equals(entry.getKey().currentWait())
                        && !entry.getValue().future().isDone());
    }

    private void expand(Node node, Deque<Node> todo, Deque<Node> live) {
        Needs needs = needsOf(node.subject);
        for (Object part : needs.parts()) {
            Node needed = nodes.get(part);
            if (needed == null) {
                needed = new Node(part);
                nodes.put(part, needed);
                todo.add(needed);
            }
            node.needs.add(needed);
            needed.neededBy.add(node);
        }
        node.missing = needs.any() ? Math.min(1, node.needs.size()) : node.needs.size();
        if (node.missing == 0) {
            live.add(node);
        }
    }

    private Needs needsOf(Object subject) {
        if (subject instanceof Task task) {
            Object needed = task.isParked()
                    ? task.route().blocker()
                    : task.isWaiting() ? task.route().waits() : task.runner();
            // A parked task that is its own blocker is just being queued.
            return needed == null || needed == task ? Needs.NOTHING : Needs.only(needed);
        }
        if (subject instanceof Runner runner) {
            Waits.Wait wait = runner.currentWait();
            if (wait == null || wait.future().isDone()) {
                return Needs.NOTHING;
            }
            waits.put(runner, wait);
            return Needs.only(wait.future());
        }
        if (subject instanceof Rescuer pool) {
            return new Needs(pool.threadsIfAllBlocked(), true);
        }
        return subject instanceof Awaitable future && !future.isDone() ? future.needs() : Needs.NOTHING;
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
                for (Node needed : node.needs) {
                    boolean isPool = needed.subject instanceof Rescuer;
                    if (isPool && node.subject instanceof Task task) {
                        group.add(task);
                    }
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
                .anyMatch(node -> node.isStuck() && node.subject instanceof Task task && task.isParked());
    }

    private static final class Node {

        final Object subject;
        final List<Node> needs = new ArrayList<>();
        final List<Node> neededBy = new ArrayList<>();

        /** How many more of its needs have to be live. */
        int missing;

        boolean visited;

        Node(Object subject) {
            this.subject = subject;
        }

        boolean isStuck() {
            return missing > 0;
        }
    }
}
