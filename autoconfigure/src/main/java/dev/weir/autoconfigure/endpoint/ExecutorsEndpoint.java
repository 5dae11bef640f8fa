package dev.weir.autoconfigure.endpoint;

import static org.springframework.boot.actuate.endpoint.annotation.Selector.Match.ALL_REMAINING;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;

import dev.weir.InvalidSettingException;
import dev.weir.autoconfigure.otherpools.OtherPools;
import java.security.Principal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/** Shows the pools, and changes them once {@code management.endpoint.executors.access} is {@code unrestricted}. */
@WebEndpoint(id = "executors", defaultAccess = Access.READ_ONLY)
public final class ExecutorsEndpoint {

    public static final EndpointId ID = EndpointId.of("executors");

    /** The name of the selector parameter of the operations that write. */
    static final String POOL_PATH = "poolPath";

    private final Targets targets;
    private final String startedAt;

    ExecutorsEndpoint(Targets targets, Instant startedAt) {
        this.targets = targets;
        this.startedAt = Json.time(startedAt);
    }

    @ReadOperation
    Overview executors() {
        return new Overview(startedAt, targets.summaries());
    }

    /** Reads what is at a path below the endpoint. The path is empty after a trailing slash. */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> executor(@Selector(match = ALL_REMAINING) String[] poolPath) {
        if (poolPath.length == 0) {
            return new WebEndpointResponse<>(executors());
        }
        return isBelowPool(poolPath, 1)
                ? withTasks(poolPath, 1, tasks -> new WebEndpointResponse<>(tasks.list()))
                : respond(poolPath, Target::detail);
    }

    /** Having a parameter that is no selector makes Boot insist on JSON, which a form on another site cannot send. */
    @WriteOperation
    WebEndpointResponse<OperationResponseBody> change(
            WriteRequest request, SecurityContext caller, @Selector(match = ALL_REMAINING) String[] poolPath) {
        return respond(poolPath, pool -> pool.change(request.values(pool.taskRules()), nameOf(caller)));
    }

    @DeleteOperation
    WebEndpointResponse<OperationResponseBody> resetOrCancel(
            SecurityContext caller, @Selector(match = ALL_REMAINING) String[] poolPath) {
        return isBelowPool(poolPath, 2)
                ? withTasks(poolPath, 2, tasks -> cancel(tasks, poolPath[poolPath.length - 1], nameOf(caller)))
                : respond(poolPath, pool -> pool.reset(nameOf(caller)));
    }

    private static WebEndpointResponse<OperationResponseBody> cancel(RunningTasks tasks, String id, String who) {
        return tasks.cancel(id, who)
                .map(task -> new WebEndpointResponse<OperationResponseBody>(task))
                .orElseGet(() -> notFound(
                        "Pool '" + tasks.pool().name() + "' runs no task with the id '" + id + "'; it may have ended"));
    }

    /** Whether the last segments of the path begin with {@code tasks}. A pool's name may hold slashes, and so comes first. */
    private boolean isBelowPool(String[] path, int segments) {
        return path.length > segments
                && path[path.length - segments].equals("tasks")
                && targets.find(String.join("/", path)).isEmpty();
    }

    private WebEndpointResponse<OperationResponseBody> withTasks(
            String[] path, int segments, Function<RunningTasks, WebEndpointResponse<OperationResponseBody>> action) {
        String name = String.join("/", Arrays.copyOf(path, path.length - segments));
        return targets.tasksOf(name).map(action).orElseGet(() -> notFound("No pool of Weir's is named '" + name + "'"));
    }

    private static WebEndpointResponse<OperationResponseBody> notFound(String message) {
        return new WebEndpointResponse<>(new Problem(message, null), STATUS_NOT_FOUND);
    }

    private WebEndpointResponse<OperationResponseBody> respond(
            String[] poolPath, Function<Target, OperationResponseBody> action) {
        String name = String.join("/", poolPath);
        Optional<Target> target = targets.find(name);
        if (target.isEmpty()) {
            return notFound("No pool is named '" + name + "'");
        }
        try {
            return new WebEndpointResponse<>(action.apply(target.get()));
        } catch (InvalidSettingException e) {
            return refuse(e.getMessage(), Json.name(e.setting()));
        } catch (OtherPools.RefusedException e) {
            return refuse(e.getMessage(), Json.name(e.setting()));
        } catch (WriteRequest.BadFieldException e) {
            return refuse(e.getMessage(), e.field());
        }
    }

    static WebEndpointResponse<OperationResponseBody> refuse(@Nullable String message, @Nullable String field) {
        return new WebEndpointResponse<>(new Problem(message, field), STATUS_BAD_REQUEST);
    }

    private static String nameOf(SecurityContext caller) {
        Principal principal = caller.getPrincipal();
        return principal == null ? "an anonymous caller" : principal.getName();
    }

    /** A reader that sees another {@code startedAt} knows that the totals and the settings have begun again. */
    record Overview(String startedAt, Map<String, PoolJson> executors) implements OperationResponseBody {}

    record Problem(@Nullable String message, @Nullable String field) implements OperationResponseBody {}
}
