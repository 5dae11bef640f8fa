package dev.weir.internal;

import dev.weir.ManagedExecutor;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.monitor.HealthMonitor;

/** For tests of the parts that read a pool. */
public final class Internals {
    private Internals() {}

    public static PoolView viewOf(ManagedExecutor pool) {
        return kernelOf(pool).view();
    }

    public static HealthMonitor monitorOf(ManagedExecutor pool) {
        return ((Pool) pool).parts.monitor();
    }

    public static Kernel kernelOf(ManagedExecutor pool) {
        return ((Pool) pool).parts.kernel();
    }
}
