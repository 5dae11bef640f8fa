package dev.weir.autoconfigure.context;

import org.slf4j.MDC;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** The user to whom each kind of context points on one thread, or null. */
record Seen(String tenant, String login, String mdc, String span) {

    static final Seen NOTHING = all(null);

    static Seen now() {
        Authentication login = SecurityContextHolder.getContext().getAuthentication();
        return new Seen(Users.TENANT.get(), login == null ? null : login.getName(), MDC.get("user"), Users.spanOwner());
    }

    static Seen all(String user) {
        return new Seen(user, user, user, user);
    }

    static Seen withoutIdentity(String user) {
        return new Seen(null, null, user, user);
    }

    Seen withoutTenant() {
        return new Seen(null, login, mdc, span);
    }
}
