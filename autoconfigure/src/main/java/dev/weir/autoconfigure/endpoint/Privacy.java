package dev.weir.autoconfigure.endpoint;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stack frames and exception messages can hold private data, so each one reaches a response only through here. */
record Privacy(boolean showDetails) {

    @Nullable
    String message(@Nullable String message) {
        return showDetails ? message : null;
    }

    @Nullable
    List<String> stack(List<StackTraceElement> frames) {
        return showDetails ? frames.stream().map(StackTraceElement::toString).toList() : null;
    }
}
