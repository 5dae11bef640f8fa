package dev.weir.autoconfigure.web;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** Permits for 90% of the server's threads. The rest are left for health checks and other requests that no pool limits. */
@SuppressWarnings("serial")
final class ServerThreads extends Semaphore {

    private final IntSupplier threads;

    /** The permits that exist, free or held. Whoever changes this adds or removes the difference. */
    private final AtomicInteger total = new AtomicInteger();

    ServerThreads(IntSupplier threads) {
        super(0);
        this.threads = threads;
        follow();
    }

    /** The endpoint can resize the server's pool while it runs. */
    ServerThreads follow() {
        int wanted = (int) Math.max(1, threads.getAsInt() * 9L / 10);
        if (wanted != total.get()) {
            int more = wanted - total.getAndSet(wanted);
            release(Math.max(0, more));
            reducePermits(Math.max(0, -more));
        }
        return this;
    }
}
