package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Switches a pool's {@code fair-by} for one run. A visitor may change it too: the later change applies, and hers outlasts
 * the run. Only the run's thread calls this.
 */
final class FairSharing {

    private final ManagedExecutor pool;

    /** The value that this run set last, and the last one that it found and had not set. Null until it sets one. */
    private @Nullable String own;

    private @Nullable String replaced;

    FairSharing(ManagedExecutor pool) {
        this.pool = pool;
    }

    void switchOn() {
        set("mdc:tenant");
    }

    void switchOff() {
        set("none");
    }

    private void set(String value) {
        String found =
                pool.reconfigure(settings -> settings.fairBy(value)).before().fairBy();
        if (!found.equals(own)) {
            replaced = found;
        }
        own = value;
    }

    /** If a visitor's change races with this one, the pool calls the lambda again, and it then sees her value. */
    void restore() {
        pool.reconfigure(settings -> {
            if (replaced != null && pool.settings().fairBy().equals(own)) {
                settings.fairBy(replaced);
            }
        });
    }
}
