package dev.weir.autoconfigure.properties;

import java.util.Collection;

/** The properties under {@code weir} are wrong or ambiguous. The message has a paragraph for each problem. */
public final class InvalidConfigurationException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    InvalidConfigurationException(Collection<String> problems) {
        super(String.join(System.lineSeparator().repeat(2), problems));
    }
}
