package dev.weir.autoconfigure.dashboard;

import dev.weir.autoconfigure.endpoint.ExecutorsEndpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.security.web.server.csrf.CsrfToken;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** As {@link ServletDashboard}. Here Spring Security puts the exchange in Reactor's context, and the token on that. */
@EndpointWebExtension(endpoint = ExecutorsEndpoint.class)
final class ReactiveDashboard extends Assets {

    /** Spelt out, so that the class is loaded only once there is a token. */
    private static final String CSRF_TOKEN = "org.springframework.security.web.server.csrf.CsrfToken";

    private final Page page;

    ReactiveDashboard(Page page) {
        this.page = page;
    }

    @ReadOperation(produces = Page.MEDIA_TYPE)
    Mono<String> page() {
        return Mono.deferContextual(
                        context -> Mono.justOrEmpty(context.<ServerWebExchange>getOrEmpty(ServerWebExchange.class)))
                .flatMap(exchange -> exchange.<Mono<Object>>getAttributeOrDefault(CSRF_TOKEN, Mono.empty()))
                .map(this::withToken)
                .switchIfEmpty(Mono.fromSupplier(page::withoutCsrfToken));
    }

    private String withToken(Object attribute) {
        CsrfToken token = (CsrfToken) attribute;
        return page.withCsrfToken(token.getHeaderName(), token.getToken());
    }
}
