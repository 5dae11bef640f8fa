package billing;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;

/** The tenant of this thread. As in most applications it is cleared after use, and not restored. */
final class Tenant {

    private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    private Tenant() {}

    static String current() {
        return CURRENT.get();
    }

    static void run(String tenant, Runnable work) {
        CURRENT.set(tenant);
        try {
            work.run();
        } finally {
            CURRENT.remove();
        }
    }

    static Filter filter() {
        return (request, response, chain) -> {
            CURRENT.set(((HttpServletRequest) request).getRemoteUser());
            try {
                chain.doFilter(request, response);
            } finally {
                CURRENT.remove();
            }
        };
    }
}
