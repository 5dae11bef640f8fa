package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.internal.task.Call;
import dev.weir.model.Step.Way;
import dev.weir.model.View.Result;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A real task that runs until it is told how to end, and notes what happens to it. */
final class ControlledTask implements Runnable {

    private final Thread submitter = Thread.currentThread();
    private final CountDownLatch told = new CountDownLatch(1);
    private final AtomicInteger starts = new AtomicInteger();

    private volatile boolean interrupted;
    private volatile RuntimeException failure;

    private Future<?> future;
    private Thread caller;
    private boolean rejected;

    void submit(ManagedExecutor pool, Way way) {
        try {
            future = switch (way) {
                case EXECUTE -> {
                    pool.execute(this);
                    yield null;
                }
                case SUBMIT -> pool.submit(this::call);
                case SUPPLY_ASYNC -> pool.supplyAsync(this::call);
                case JDK_SUPPLY_ASYNC -> CompletableFuture.supplyAsync(this::call, pool);
                case FOREIGN_FUTURE -> {
                    var task = new FutureTask<>(this::call);
                    pool.execute(task);
                    yield task;
                }
                case CALL -> startCall(pool);
            };
        } catch (RejectedExecutionException e) {
            rejected = true;
        }
    }

    /** Returns once the call runs, waits or has ended. */
    private Future<?> startCall(ManagedExecutor pool) {
        var call = new FutureTask<>(() -> pool.call(this::call));
        caller = new Thread(call);
        caller.start();
        while (!call.isDone() && starts.get() == 0 && !(LockSupport.getBlocker(caller) instanceof Call)) {
            Thread.yield();
        }
        return call;
    }

    void finish(boolean throwing) {
        failure = throwing ? new IllegalStateException("told to fail") : null;
        told.countDown();
    }

    void cancel(ManagedExecutor pool, boolean interrupt) {
        if (caller == null) {
            future.cancel(interrupt);
        } else if (starts.get() == 0) {
            caller.interrupt();
        } else {
            pool.runningTasks(10, false).stream()
                    .filter(running -> running.thread().equals(caller.getName()))
                    .forEach(running -> pool.cancel(running.id()));
        }
    }

    @Override
    public void run() {
        starts.incrementAndGet();
        // Under caller-runs there is nobody left to tell it.
        while (!Thread.currentThread().equals(submitter) && told.getCount() > 0) {
            try {
                told.await();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt(); // For the pool to keep from the next task.
        }
        if (failure != null) {
            throw failure;
        }
    }

    private ControlledTask call() {
        run();
        return this;
    }

    View.OfTask view() throws InterruptedException {
        return new View.OfTask(starts.get(), interrupted, result());
    }

    private Result result() throws InterruptedException {
        if (future == null) {
            return rejected ? Result.THROWN_AT_SUBMITTER : Result.NO_FUTURE;
        }
        if (!future.isDone()) {
            return Result.PENDING;
        }
        if (future.isCancelled()) {
            return Result.CANCELLED;
        }
        try {
            assertThat(future.get()).isSameAs(this);
            return Result.VALUE;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RejectedExecutionException) {
                return Result.REJECTION;
            }
            assertThat(e.getCause()).isSameAs(failure);
            return Result.OWN_EXCEPTION;
        }
    }
}
