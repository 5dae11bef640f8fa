package dev.weir.autoconfigure.endpoint;

import org.springframework.boot.actuate.autoconfigure.endpoint.PropertiesEndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationFilter;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.web.WebOperation;
import org.springframework.core.env.Environment;

/**
 * Whether the endpoint may change pools. Boot takes its older {@code enabled} keys to mean {@code unrestricted}, but an
 * application that sets them has only asked to see the endpoint.
 */
public final class WriteAccess implements OperationFilter<WebOperation> {

    private final boolean granted;

    WriteAccess(EndpointAccessResolver resolver, Environment environment) {
        Access byDefault =
                environment.getProperty("management.endpoints.access.default", Access.class, Access.READ_ONLY);
        Access configured = environment.getProperty("management.endpoint.executors.access", Access.class, byDefault);
        boolean deliberate =
                configured == Access.UNRESTRICTED || !(resolver instanceof PropertiesEndpointAccessResolver);
        this.granted = deliberate && resolver.accessFor(ExecutorsEndpoint.ID, Access.READ_ONLY) == Access.UNRESTRICTED;
    }

    public boolean isGranted() {
        return granted;
    }

    @Override
    public boolean match(WebOperation operation, EndpointId endpoint, Access defaultAccess) {
        return granted || operation.getType() == OperationType.READ || !endpoint.equals(ExecutorsEndpoint.ID);
    }
}
