package dev.weir.internal.mdc;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Goes through SLF4J's API, which copies the map each time. */
final class Slf4jMdc implements MdcAccess {

    @Override
    public @Nullable Map<String, String> capture() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        return mdc == null || mdc.isEmpty() ? null : mdc;
    }

    @Override
    public void runWith(@Nullable Map<String, String> mdc, Runnable action) {
        Map<String, String> own = capture();
        if (own != null || mdc != null) {
            set(mdc);
        }
        try {
            action.run();
        } finally {
            if (own == null && mdc != null) {
                MDC.clear(); // Looking first would copy the map.
            } else {
                set(own);
            }
        }
    }

    @Override
    public void clear() {
        if (MDC.getCopyOfContextMap() != null) { // Clearing removes thread-locals, which is slow.
            MDC.clear();
        }
    }

    private void set(@Nullable Map<String, String> mdc) {
        if (mdc != null) {
            MDC.setContextMap(mdc);
        } else {
            clear();
        }
    }
}
