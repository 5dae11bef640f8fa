package dev.weir.demo.web;

import static java.util.stream.Collectors.joining;

import org.jspecify.annotations.Nullable;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.exc.MismatchedInputException;

/** Says what is wrong with a request, where Spring's own message does not. */
final class BadRequests {

    private BadRequests() {}

    /** Null if Spring's message will do. */
    static @Nullable String causeOf(Exception e, String path) {
        if (e instanceof MethodArgumentNotValidException invalid) {
            return invalid.getFieldErrors().stream()
                    .map(error -> error.getField() + " " + error.getDefaultMessage())
                    .sorted()
                    .collect(joining("; "));
        }
        if (e instanceof MethodArgumentTypeMismatchException mismatch) {
            if (String.valueOf(mismatch.getValue()).matches("-?\\d+")) {
                return mismatch.getName() + " is out of range";
            }
            return "%s is '%s', but must be %s"
                    .formatted(mismatch.getName(), mismatch.getValue(), describe(mismatch.getRequiredType()));
        }
        if (e instanceof HttpMessageNotReadableException) {
            return causeOfUnreadable(e.getCause());
        }
        if (e instanceof NoResourceFoundException) {
            return "There is no page at " + path;
        }
        return null;
    }

    private static String causeOfUnreadable(@Nullable Throwable e) {
        if (e instanceof InputCoercionException tooLarge) {
            return field(tooLarge) + " is out of range";
        }
        if (e instanceof StreamReadException syntax) {
            return "The body is not valid JSON: " + syntax.getOriginalMessage();
        }
        if (e instanceof MismatchedInputException mismatch
                && !mismatch.getPath().isEmpty()) {
            return field(mismatch) + " must be " + describe(mismatch.getTargetType());
        }
        return "The body must be one JSON object";
    }

    private static String field(JacksonException e) {
        return e.getPath().isEmpty() ? "A number" : e.getPath().get(0).getPropertyName();
    }

    /** The shop's requests hold only text and whole numbers. */
    private static String describe(@Nullable Class<?> type) {
        return type == String.class ? "text" : "a whole number";
    }
}
