package dev.weir.autoconfigure.endpoint;

import static dev.weir.autoconfigure.endpoint.ExecutorsEndpoint.POOL_PATH;
import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationArgumentResolver;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/**
 * Hands a write all its fields as a {@link WriteRequest}. Left to itself, Boot drops the fields that no parameter is
 * named for, and lets a field override the path.
 */
final class WriteRequestAdvisor implements OperationInvokerAdvisor {

    @Override
    public OperationInvoker apply(
            EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        boolean ourWrite = endpoint.equals(ExecutorsEndpoint.ID) && type != OperationType.READ;
        return ourWrite ? context -> invoke(invoker, context) : invoker;
    }

    private static @Nullable Object invoke(OperationInvoker invoker, InvocationContext context) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(context.getArguments());
        // Only the path gives an array: a body or a query gives text or a list.
        if (!(fields.remove(POOL_PATH) instanceof String[])) {
            return ExecutorsEndpoint.refuse("Only the path names the pool", POOL_PATH);
        }
        return invoker.invoke(new InvocationContext(
                requireNonNull(context.resolveArgument(SecurityContext.class)),
                context.getArguments(),
                OperationArgumentResolver.of(WriteRequest.class, () -> new WriteRequest(fields))));
    }
}
