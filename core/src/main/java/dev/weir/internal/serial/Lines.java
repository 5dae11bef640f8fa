package dev.weir.internal.serial;

import dev.weir.internal.engine.Backlog;
import dev.weir.internal.engine.Detour;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pool's keys that have tasks. Each has a {@link Line}, of which only the head is in the queue or running, so a slow
 * key holds one worker and delays no other key. A key's entry goes with its last task.
 */
public final class Lines implements Backlog {

    private final Engine engine;
    private final Map<Object, Line> lines = new ConcurrentHashMap<>();

    public Lines(Engine engine) {
        this.engine = engine;
    }

    public Route routeFor(Object key) {
        return new KeyRoute(key);
    }

    @Override
    public void visit(Predicate<Task> visitor) {
        lines.values().forEach(line -> line.visit(visitor));
    }

    private final class KeyRoute extends Detour {

        private final Object key;

        /** Saves looking the key up. A key has one line that is not closed, so an open one is always the right one. */
        private @Nullable Line remembered;

        KeyRoute(Object key) {
            super(Lines.this.engine);
            this.key = key;
        }

        @Override
        public boolean tryAdmit(Task task) {
            while (true) {
                Line line = openLine();
                if (line == null) {
                    line = lines.computeIfAbsent(key, absent -> new Line());
                    remembered = line;
                }
                Line.Entry entry = line.enter(task, engine);
                dropIfClosed(line);
                switch (entry) {
                    case FIRST -> engine.enqueueOwn(task);
                    case BEHIND -> engine.balance();
                    case FULL -> {
                        return false;
                    }
                    case CLOSED -> {
                        continue;
                    }
                }
                return true;
            }
        }

        @Override
        public void withdrawn(Task task, boolean wasParked) {
            super.withdrawn(task, wasParked);
            leave(task);
            // For a moment only parked tasks may have been left, and the timer may have taken that for an idle pool.
            engine.timekeeper().wakeBy(Clock.now() + engine.tuning().horizon());
        }

        @Override
        public void finished(Task task) {
            super.finished(task);
            leave(task);
        }

        private void leave(Task task) {
            Line line = openLine();
            if (line != null) {
                Task next = line.leave(task);
                dropIfClosed(line);
                if (next != null) {
                    engine.release(next);
                }
            }
        }

        @Override
        public @Nullable Task blocker() {
            Line line = openLine();
            return line == null ? null : line.head();
        }

        private @Nullable Line openLine() {
            Line line = remembered;
            return line != null && !line.isClosed() ? line : lines.get(key);
        }

        /** Outside the line's lock, because this calls the key's own methods. */
        private void dropIfClosed(Line line) {
            if (line.isClosed()) {
                lines.remove(key, line);
            }
        }
    }
}
