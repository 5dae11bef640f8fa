package dev.weir.demo.incident;

import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.springframework.web.ErrorResponse;

/** What a client got for one request. */
enum Result {
    COMPLETE,
    /** A page without its images or its promotion. */
    DEGRADED,
    /** Rejected by the pool, or too late: over HTTP, a 503 or a 429. */
    REFUSED,
    FAILED;

    static Result ofStatus(int status) {
        return switch (status) {
            case 200 -> COMPLETE;
            case 429, 503 -> REFUSED;
            default -> FAILED;
        };
    }

    static Result of(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        boolean refused = cause instanceof RejectedExecutionException
                || cause instanceof TimeoutException
                || (cause instanceof ErrorResponse answer
                        && answer.getStatusCode().value() == 503);
        return refused ? REFUSED : FAILED;
    }
}
