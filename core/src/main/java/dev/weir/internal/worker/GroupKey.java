package dev.weir.internal.worker;

import dev.weir.internal.util.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A user's key, with its hash from when it was named. Keys are looked up under a lock, while tasks are on their way, so
 * neither hashing nor a comparison can throw.
 */
public final class GroupKey {

    public static final GroupKey NONE = new GroupKey(null, null);

    private final @Nullable Object value;

    /** Where in the MDC the value was found, if it was. It takes no part in equality. */
    public final @Nullable String mdcKey;

    private final int hash;

    public GroupKey(@Nullable Object value, @Nullable String mdcKey) {
        this.mdcKey = mdcKey;
        this.value = value;
        this.hash = Objects.hashCode(value);
    }

    /** On one line, and cut short. */
    public @Nullable String text() {
        return Text.ofKey(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        try {
            return other instanceof GroupKey key && Objects.equals(value, key.value);
        } catch (Throwable e) {
            return false;
        }
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
