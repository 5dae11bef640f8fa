package dev.weir.autoconfigure.endpoint;

import dev.weir.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** A running task as JSON. */
record TaskJson(
        @Nullable String id,
        String name,
        String thread,
        double ageMs,
        @Nullable String serialKey,
        Map<String, String> mdc,
        @Nullable List<String> stack)
        implements OperationResponseBody {

    static TaskJson of(Finding.RunningTask task, Privacy privacy) {
        return new TaskJson(
                task.id(),
                task.name(),
                task.thread(),
                Json.millis(task.age()),
                privacy.message(task.serialKey()),
                task.mdc(),
                privacy.stack(task.stack()));
    }
}
