package dev.weir.internal;

import dev.weir.internal.fair.ServerThreadShares;
import dev.weir.internal.fair.SharingQueue;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.BareCalls;
import dev.weir.internal.kernel.Callers;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.keyed.KeyedDispatcher;
import dev.weir.internal.monitor.HealthMonitor;
import dev.weir.internal.monitor.SnapshotReader;
import dev.weir.internal.schedule.Scheduler;
import dev.weir.internal.sizing.AdaptiveLimit;

/** What a pool and all its views share. */
record PoolParts(
        Kernel kernel,
        SharingQueue queue,
        Admission admission,
        BareCalls bareCalls,
        Callers callers,
        ServerThreadShares serverThreads,
        KeyedDispatcher keyed,
        Scheduler scheduler,
        AdaptiveLimit adaptiveLimit,
        HealthMonitor monitor,
        SnapshotReader snapshots) {}
