package dev.weir.demo.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.weir.PoolRejectedExecutionException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/**
 * Turns exceptions into a page for a browser, and into problem details for any other client. Spring finds them inside the
 * {@code CompletionException} of a join too. What is not handled here reaches Boot, which shows the same template.
 */
@RestControllerAdvice
class ErrorAdvice extends ResponseEntityExceptionHandler {

    private final Template page;

    ErrorAdvice(Mustache.Compiler templates) {
        this.page = templates.compile("{{>error}}");
    }

    @ExceptionHandler({RejectedExecutionException.class, TimeoutException.class})
    ResponseEntity<Object> busy(Exception e, WebRequest request) {
        if (e instanceof PoolRejectedExecutionException refusal && refusal.isOverShare()) {
            return problem(
                    HttpStatus.TOO_MANY_REQUESTS, "This tenant is over its share of the shop. Try again.", request);
        }
        return unavailable("The shop is busy: it has no free thread for this request. Try again.", request);
    }

    @ExceptionHandler({CannotGetJdbcConnectionException.class, CannotCreateTransactionException.class})
    ResponseEntity<Object> noConnection(WebRequest request) {
        return unavailable("The shop could not get a database connection. Try again.", request);
    }

    private ResponseEntity<Object> unavailable(String detail, WebRequest request) {
        return problem(HttpStatus.SERVICE_UNAVAILABLE, detail, request);
    }

    private ResponseEntity<Object> problem(HttpStatus status, String detail, WebRequest request) {
        return createResponseEntity(
                ProblemDetail.forStatusAndDetail(status, detail), HttpHeaders.EMPTY, status, request);
    }

    @Override
    protected @Nullable ResponseEntity<Object> handleExceptionInternal(
            Exception e, @Nullable Object body, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        String cause = BadRequests.causeOf(
                e, ((ServletWebRequest) request).getRequest().getRequestURI());
        Object problem = cause == null ? body : ProblemDetail.forStatusAndDetail(status, cause);
        return super.handleExceptionInternal(e, problem, headers, status, request);
    }

    @Override
    protected ResponseEntity<Object> createResponseEntity(
            @Nullable Object body, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        ResponseEntity.BodyBuilder answer = ResponseEntity.status(status).headers(headers);
        if (status == HttpStatus.SERVICE_UNAVAILABLE || status == HttpStatus.TOO_MANY_REQUESTS) {
            answer.header(HttpHeaders.RETRY_AFTER, "1");
        }
        if (body instanceof ProblemDetail problem && isBrowser(request)) {
            return answer.contentType(new MediaType(MediaType.TEXT_HTML, UTF_8)).body(render(problem));
        }
        // Set here, so that an Accept header that cannot be met does not hide the cause.
        return answer.contentType(MediaType.APPLICATION_PROBLEM_JSON).body(body);
    }

    private String render(ProblemDetail problem) {
        return page.execute(Map.of(
                "status", problem.getStatus(),
                "error", Objects.toString(problem.getTitle(), "Error"),
                "detail", Objects.toString(problem.getDetail(), "")));
    }

    private static boolean isBrowser(WebRequest request) {
        String accept = request.getHeader(HttpHeaders.ACCEPT);
        return accept != null && accept.startsWith(MediaType.TEXT_HTML_VALUE);
    }
}
