package dev.weir.testing;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.RejectionPolicy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/** A program for a child JVM. It is outside the package {@code dev.weir}, which a module would hide. */
@SuppressWarnings("SystemOut")
public final class DiscardAJdkFuture {

    private DiscardAJdkFuture() {}

    public static void main(String[] arguments) {
        ManagedExecutor pool = ManagedExecutor.builder("orders")
                .maxSize(1)
                .queueCapacity(0)
                .rejectionPolicy(RejectionPolicy.DISCARD)
                .build();
        System.out.println("findings: "
                + pool.snapshot().findings().stream().map(Finding::kind).toList());
        if (ManagedExecutor.class.getModule().isNamed()) {
            System.out.println("exports: "
                    + ManagedExecutor.class.getModule().getDescriptor().exports());
        }
        pool.execute(new Gate());
        try {
            System.out.println("future failed: "
                    + CompletableFuture.runAsync(() -> {}, pool).isCompletedExceptionally());
        } catch (RejectedExecutionException e) {
            System.out.println(e.getMessage());
        }
        pool.shutdownNow();
    }
}
