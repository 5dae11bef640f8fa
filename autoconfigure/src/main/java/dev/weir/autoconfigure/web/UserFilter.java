package dev.weir.autoconfigure.web;

import dev.weir.CurrentUser;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request's principal the {@link CurrentUser}. Having no order, it comes after the filters that log users in. Asking for the
 * principal may load a session, so it asks only while some pool has {@code fair-by: user}.
 */
final class UserFilter implements Filter {

    private final List<ManagedExecutor> pools = new CopyOnWriteArrayList<>();

    UserFilter(ExecutorRegistry registry) {
        registry.onPool(pools::add);
    }

    static boolean isByUser(ManagedExecutor pool) {
        return pool.settings().fairBy().equals("user");
    }

    static @Nullable String userOf(HttpServletRequest request) {
        Principal principal = request.getUserPrincipal();
        return principal == null ? null : principal.getName();
    }

    private boolean isNeeded() {
        for (ManagedExecutor pool : pools) {
            if (isByUser(pool)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String user = request instanceof HttpServletRequest http && isNeeded() ? userOf(http) : null;
        if (user == null) { // An earlier filter may have named one, from an API key for example.
            chain.doFilter(request, response);
            return;
        }
        try {
            CurrentUser.<Boolean, Exception>callAs(user, () -> {
                chain.doFilter(request, response);
                return true;
            });
        } catch (IOException | ServletException | RuntimeException e) {
            throw e;
        } catch (Exception undeclared) {
            throw new ServletException(undeclared);
        }
    }
}
