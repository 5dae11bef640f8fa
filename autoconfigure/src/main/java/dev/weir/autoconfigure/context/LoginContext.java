package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * Spring Security's login. A {@link SecurityContext} is mutable, and the requests of one session share theirs, so no
 * task and no decorator is given the original.
 */
final class LoginContext implements ThreadContext {

    /** Under {@code MODE_GLOBAL} the JVM has one login, and to hide it from one thread would hide it from all. */
    static boolean isThreadBound() {
        return !SecurityContextHolder.getContextHolderStrategy()
                .getClass()
                .getName()
                .equals("org.springframework.security.core.context.GlobalSecurityContextHolderStrategy");
    }

    /** Without the copy, a queued task would run as whoever its submitter had become by the time that it started. */
    static Runnable captureFromCopy(UnaryOperator<Runnable> decorator, Runnable task) {
        SecurityContext original = install(currentLogin());
        try {
            return decorator.apply(task);
        } finally {
            SecurityContextHolder.setContext(original);
        }
    }

    @Override
    public Runnable carry(Runnable task) {
        Authentication login = currentLogin();
        return () -> runAs(login, task);
    }

    @Override
    public void runHidden(Runnable task) {
        runAs(null, task);
    }

    @Override
    public void runAndRestore(Runnable task) {
        runAs(currentLogin(), task);
    }

    private static void runAs(@Nullable Authentication login, Runnable task) {
        SecurityContext original = install(login);
        try {
            task.run();
        } finally {
            SecurityContextHolder.setContext(original);
        }
    }

    /**
     * Gives this thread a new context, and returns the one that it had. Not the deferred one: the holder wraps that each
     * time it is set, so on a worker it would grow without end.
     */
    private static SecurityContext install(@Nullable Authentication login) {
        SecurityContext original = SecurityContextHolder.getContext();
        SecurityContext copy = SecurityContextHolder.createEmptyContext();
        copy.setAuthentication(login);
        SecurityContextHolder.setContext(copy);
        return original;
    }

    private static @Nullable Authentication currentLogin() {
        return SecurityContextHolder.getContext().getAuthentication();
    }
}
