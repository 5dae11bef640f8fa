package dev.weir.internal.mdc;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One way to do what {@link Mdc} offers. */
interface MdcAccess {

    @Nullable
    Map<String, String> capture();

    void runWith(@Nullable Map<String, String> mdc, Runnable action);

    void clear();
}
