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
        return showDetails ? frames.stream().map(Privacy::frame).toList() : null;
    }

    /** Without the class loader and the module, which make the class name hard to find. */
    private static String frame(StackTraceElement at) {
        return new StackTraceElement(at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber())
                .toString();
    }
}
