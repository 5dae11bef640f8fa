package dev.weir.autoconfigure.task;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpStatusCode;
import org.springframework.util.ClassUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;

/** The exceptions that a web application's client has caused, and that so are no failure of a pool's. */
public final class ClientErrors {

    private static final boolean HAS_WEB =
            ClassUtils.isPresent("org.springframework.web.ErrorResponse", ClientErrors.class.getClassLoader());

    /** Spring's own test also goes by messages such as "connection reset", which a database's failure has too. Jetty's client throws the same exception as its server. */
    private static final Set<String> DISCONNECTS = Set.of(
            "org.springframework.web.context.request.async.AsyncRequestNotUsableException",
            "org.apache.catalina.connector.ClientAbortException");

    /** Causes can form a cycle. */
    private static final int MAX_CAUSES = 16;

    private ClientErrors() {}

    /** Whether Spring answers it with a status of 4xx. */
    public static boolean is4xx(Throwable failure) {
        return HAS_WEB && Statuses.is4xx(failure);
    }

    static boolean isDisconnect(Throwable failure) {
        return causes(failure)
                .anyMatch(cause -> DISCONNECTS.contains(cause.getClass().getName()));
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }

    /** It is loaded only with Spring's web module. */
    private static final class Statuses {

        /** As in Spring, the outermost cause that has a status decides. */
        static boolean is4xx(Throwable failure) {
            return causes(failure)
                    .flatMap(cause -> Stream.ofNullable(statusOf(cause)))
                    .findFirst()
                    .filter(HttpStatusCode::is4xxClientError)
                    .isPresent();
        }

        private static @Nullable HttpStatusCode statusOf(Throwable failure) {
            if (failure instanceof ErrorResponse response) {
                return response.getStatusCode();
            }
            ResponseStatus status =
                    AnnotatedElementUtils.findMergedAnnotation(failure.getClass(), ResponseStatus.class);
            return status == null ? null : status.code();
        }
    }
}
