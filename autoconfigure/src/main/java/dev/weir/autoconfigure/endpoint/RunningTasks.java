package dev.weir.autoconfigure.endpoint;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ChangeLog;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The tasks that one of Weir's pools is running. */
record RunningTasks(ManagedExecutor pool, ChangeLog changeLog, Privacy privacy) {

    private static final int MAX_LISTED = 100;

    Listing list() {
        List<TaskJson> tasks = pool.runningTasks(MAX_LISTED, privacy.showDetails()).stream()
                .map(task -> TaskJson.of(task, privacy))
                .toList();
        int total = tasks.size() < MAX_LISTED
                ? tasks.size()
                : pool.snapshot().threads().active();
        return new Listing(Math.max(total, tasks.size()), tasks);
    }

    /** Empty if no such task is running. */
    Optional<TaskJson> cancel(String id, String who) {
        Optional<Finding.RunningTask> cancelled = pool.runningTasks(Integer.MAX_VALUE, false).stream()
                .filter(task -> id.equals(task.id()))
                .findAny()
                .filter(task -> pool.cancel(id));
        cancelled.ifPresent(task -> changeLog.logCancellation(pool.name(), who, task));
        return cancelled.map(task -> TaskJson.of(task, privacy));
    }

    /** {@code tasks} are the oldest of the {@code total}. */
    record Listing(int total, List<TaskJson> tasks) implements OperationResponseBody {}
}
