package dev.weir.autoconfigure.web;

import dev.weir.PoolRejectedExecutionException;
import dev.weir.PoolTimeoutException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The default answer to a pool's refusal or timeout, which is its cause. It tells the client nothing about the pool. */
final class OverloadException extends ResponseStatusException {

    private static final long serialVersionUID = 1L;

    /** @param cause a {@link PoolRejectedExecutionException} or a {@link PoolTimeoutException} */
    OverloadException(Throwable cause) {
        super(
                cause instanceof PoolRejectedExecutionException refusal && refusal.isOverShare()
                        ? HttpStatus.TOO_MANY_REQUESTS
                        : HttpStatus.SERVICE_UNAVAILABLE,
                null,
                cause);
    }

    @Override
    public HttpHeaders getHeaders() {
        var headers = new HttpHeaders();
        headers.set(HttpHeaders.RETRY_AFTER, "1");
        return headers;
    }

    /** Refusals come in floods, and the cause has the trace that matters. */
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public Throwable fillInStackTrace() {
        return this;
    }
}
