package dev.weir.autoconfigure.properties;

import java.util.Objects;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** A mistake in a pool as a whole, such as its name. Boot's report would name the value of one of its keys. */
public final class InvalidPoolException extends InvalidConfigurationPropertyValueException {

    private static final long serialVersionUID = 1L;

    public InvalidPoolException(String pool, String message) {
        super("weir.pools", pool, message);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(getReason());
    }

    /** Reports the mistake without a stack trace, ahead of Boot's analyzer for the superclass. */
    @Order(Ordered.HIGHEST_PRECEDENCE)
    static final class Analyzer extends AbstractFailureAnalyzer<InvalidPoolException> {

        @Override
        protected FailureAnalysis analyze(Throwable failure, InvalidPoolException cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }
}
