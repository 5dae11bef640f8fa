package dev.weir.autoconfigure.endpoint;

import dev.weir.Diagnosis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stack frames, exception messages and group keys can hold private data, so each one reaches a response only through here. */
record Privacy(boolean showDetails, List<String> mdcKeys) {

    @Nullable
    String key(Diagnosis.Group group) {
        return showDetails || (group.mdcKey() != null && mdcKeys.contains(group.mdcKey())) ? group.key() : null;
    }

    @Nullable
    String message(@Nullable String message) {
        return showDetails ? message : null;
    }

    @Nullable
    List<String> stack(List<StackTraceElement> frames) {
        return showDetails ? frames.stream().map(Privacy::frame).toList() : null;
    }

    /** A sentence to follow the arithmetic of the load, if it is known where the threads wait. */
    String place(@Nullable StackTraceElement waitsAt) {
        if (waitsAt == null) {
            return "";
        }
        return showDetails
                ? " Most threads are at " + frame(waitsAt) + "."
                : " Where the threads wait is shown only with weir.endpoint.show-details=true.";
    }

    /** Advice that points to stacks also says how to get them, while they are left out. */
    String advice(String advice) {
        return showDetails || !advice.contains("stack")
                ? advice
                : advice + " Stacks are shown only with weir.endpoint.show-details=true.";
    }

    /** Without the class loader and the module, which make the class name hard to find. */
    private static String frame(StackTraceElement at) {
        return new StackTraceElement(at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber())
                .toString();
    }
}
