package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.withWeir;
import static dev.weir.autoconfigure.context.Users.TENANT;

import io.micrometer.tracing.Tracer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/** The ways in which an application asks for its tenant and login to be carried, or does not. */
enum Carrying {
    /** The tenant is registered with Micrometer, and {@code propagate-context} is off. */
    NO_IDENTITY,
    PROPAGATE_CONTEXT,
    /** The decorator that most applications have. */
    CLEARING_DECORATOR,
    RESTORING_DECORATOR;

    /** An application on Weir. Properties are given without their leading {@code weir.}. */
    ApplicationContextRunner application(String... properties) {
        var runner = withWeir(properties).withBean(Tracer.class, () -> Users.TRACER);
        if (hasDecorator()) {
            return runner.withBean("tenantDecorator", TaskDecorator.class, this::decorator);
        }
        Users.registerTenant();
        return runner.withPropertyValues("weir.defaults.propagate-context=" + (this == PROPAGATE_CONTEXT));
    }

    /** What the same application gives to Spring's executor. */
    TaskDecorator decorator() {
        return switch (this) {
            case NO_IDENTITY -> task -> task;
            case PROPAGATE_CONTEXT -> new ContextPropagatingTaskDecorator();
            case CLEARING_DECORATOR -> Carrying::clearing;
            case RESTORING_DECORATOR -> Carrying::restoring;
        };
    }

    boolean hasDecorator() {
        return this == CLEARING_DECORATOR || this == RESTORING_DECORATOR;
    }

    /** What crosses threads of this user's context. */
    Seen carried(String user) {
        return this == NO_IDENTITY ? Seen.withoutIdentity(user) : Seen.all(user);
    }

    private static Runnable clearing(Runnable task) {
        String tenant = TENANT.get();
        SecurityContext login = SecurityContextHolder.getContext();
        return () -> {
            TENANT.set(tenant);
            SecurityContextHolder.setContext(login);
            try {
                task.run();
            } finally {
                TENANT.remove();
                SecurityContextHolder.clearContext();
            }
        };
    }

    private static Runnable restoring(Runnable task) {
        String tenant = TENANT.get();
        return new DelegatingSecurityContextRunnable(() -> {
            String previous = TENANT.get();
            TENANT.set(tenant);
            try {
                task.run();
            } finally {
                TENANT.set(previous);
            }
        });
    }
}
