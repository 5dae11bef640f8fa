package dev.weir.autoconfigure.endpoint;

import dev.weir.PoolSetting;
import dev.weir.TaskRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The pool that a request is about, whether it is Weir's or another. */
interface Target {

    /** The pool as one of a list. */
    PoolJson summary();

    /** The pool on its own, with what would make a list too long. */
    PoolJson detail();

    default Map<String, TaskRule> taskRules() {
        return Map.of();
    }

    ChangeJson change(Map<PoolSetting, @Nullable Object> values, String who);

    ChangeJson reset(String who);

    /** All the pool's settings on either side of a write, and its task rules after it. */
    record ChangeJson(
            String name,
            Map<String, Object> before,
            Map<String, Object> after,
            @Nullable Map<String, Map<String, Object>> taskRules)
            implements OperationResponseBody {}
}
