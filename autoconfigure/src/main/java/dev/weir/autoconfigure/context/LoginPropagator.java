package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * Fixes the login at the moment of submission. Spring Security's own accessor captures the mutable context, so a queued
 * task would run as whoever the submitting thread had become by the time it started.
 */
final class LoginPropagator implements ContextPropagator {

    @Override
    public Runnable wrap(Runnable task) {
        Authentication login = SecurityContextHolder.getContext().getAuthentication();
        return () -> {
            SecurityContext previous = SecurityContextHolder.getContext();
            SecurityContext own = SecurityContextHolder.createEmptyContext();
            own.setAuthentication(login);
            SecurityContextHolder.setContext(own);
            try {
                task.run();
            } finally {
                SecurityContextHolder.setContext(previous);
            }
        };
    }
}
