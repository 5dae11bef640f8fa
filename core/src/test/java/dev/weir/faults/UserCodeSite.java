package dev.weir.faults;

import static dev.weir.faults.Checks.awaitFinding;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Outcome;
import dev.weir.PoolBuilder;
import dev.weir.RejectionPolicy;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Every place where a pool runs user code, and how to get it to. Abandoned futures have tests of their own. */
enum UserCodeSite {
    TASK,
    INLINE_STAGE,
    JDK_CALLBACK,
    JDK_STAGE_CALLBACK,
    FUTURE_TASK_DONE,
    EXPIRED_CALLBACK,
    EXPIRED_JDK_CALLBACK,
    EVICTED_CALLBACK,
    EVICTED_JDK_CALLBACK,
    TIMED_OUT_CALLBACK,
    TIMED_OUT_JDK_CALLBACK,
    BEFORE_TASK,
    AFTER_TASK,
    DROPPED_ON_EXPIRY,
    DROPPED_ON_EVICTION,
    FINDING_RAISED,
    FINDING_CLEARED,
    DECORATOR_CAPTURE,
    DECORATOR_BEFORE_TASK,
    DECORATOR_AFTER_TASK,
    DECORATOR_OF_EXPIRED_TASK,
    REJECTION_HANDLER,
    THREAD_FACTORY,
    THREAD_FACTORY_FOR_DELAYED_TASK,
    NEXT_DELAY,
    KEY_HASH_CODE,
    KEY_EQUALS;

    private static final Duration AT_ONCE = Duration.ofMillis(1);
    private static final Runnable NOTHING = () -> {};

    boolean existsIn(Kind kind) {
        return switch (this) {
            case THREAD_FACTORY -> kind.keepsThreads();
            case THREAD_FACTORY_FOR_DELAYED_TASK, NEXT_DELAY -> kind == Kind.SCHEDULED;
            default -> true;
        };
    }

    /** Whether code that blocks here costs the pool one of its {@code max-size} threads. */
    boolean holdsAWorker() {
        return switch (this) {
            case TASK, INLINE_STAGE, JDK_CALLBACK, JDK_STAGE_CALLBACK, FUTURE_TASK_DONE, NEXT_DELAY -> true;
            case BEFORE_TASK, AFTER_TASK, DECORATOR_BEFORE_TASK, DECORATOR_AFTER_TASK -> true;
            case THREAD_FACTORY, THREAD_FACTORY_FOR_DELAYED_TASK -> true;
            default -> false;
        };
    }

    /** Plugs the code in, if this place is a hook of the builder. */
    void install(PoolBuilder builder, UserCode code) {
        switch (this) {
            case BEFORE_TASK, AFTER_TASK, DROPPED_ON_EXPIRY, DROPPED_ON_EVICTION -> builder.listener(listener(code));
            case DECORATOR_CAPTURE, DECORATOR_BEFORE_TASK, DECORATOR_AFTER_TASK, DECORATOR_OF_EXPIRED_TASK ->
                builder.contextPropagator(task -> decorate(task, code));
            case REJECTION_HANDLER -> builder.rejectionHandler(task -> code.run());
            case THREAD_FACTORY, THREAD_FACTORY_FOR_DELAYED_TASK ->
                builder.threadFactory(work -> {
                    code.run();
                    return new Thread(work);
                });
            default -> {}
        }
    }

    /**
     * Returns once the code has been entered, with the pool's settings as they were and its other threads let go.
     *
     * @return the work of the submitter, which may still be in the code
     */
    Future<?> reach(Pools pools, ManagedExecutor pool, UserCode code) {
        var before = pool.settings();
        Gate others = needsBusyPool() ? pools.occupy(pool, before.maxSize()) : pools.gate();
        var victim = new CompletableFuture<Void>();
        try {
            code.arm();
            // On a thread of its own, since some of these places are on the submitter's.
            Future<?> submitter = Races.beside(() -> provoke(pool, code, others, victim::join));
            code.awaitEntry();
            pool.reconfigure(settings -> settings.queueCapacity(before.queueCapacity())
                    .rejectionPolicy(before.rejectionPolicy())
                    .queueTimeout(null)
                    .runTimeout(null)
                    .downAfterStall(null));
            return submitter;
        } finally {
            others.open();
            victim.complete(null);
        }
    }

    private boolean needsBusyPool() {
        return switch (this) {
            case EXPIRED_CALLBACK, EXPIRED_JDK_CALLBACK, DROPPED_ON_EXPIRY, DECORATOR_OF_EXPIRED_TASK -> true;
            case EVICTED_CALLBACK, EVICTED_JDK_CALLBACK, DROPPED_ON_EVICTION, REJECTION_HANDLER -> true;
            case FINDING_RAISED, FINDING_CLEARED -> true;
            default -> false;
        };
    }

    private void provoke(ManagedExecutor pool, UserCode code, Gate others, Runnable ignoresInterrupts) {
        switch (this) {
            case TASK -> pool.execute(code);
            case INLINE_STAGE, JDK_CALLBACK, JDK_STAGE_CALLBACK -> {
                submission().run(pool, others).thenRun(code);
                others.open();
            }
            case FUTURE_TASK_DONE ->
                pool.execute(new FutureTask<Void>(NOTHING, null) {
                    @Override
                    protected void done() {
                        code.run();
                    }
                });
            case EXPIRED_CALLBACK, EXPIRED_JDK_CALLBACK, DROPPED_ON_EXPIRY, DECORATOR_OF_EXPIRED_TASK -> {
                submitWithCallback(pool, NOTHING, code);
                pool.reconfigure(settings -> settings.queueTimeout(AT_ONCE));
            }
            case EVICTED_CALLBACK, EVICTED_JDK_CALLBACK, DROPPED_ON_EVICTION -> {
                pool.reconfigure(settings -> settings.queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
                submitWithCallback(pool, NOTHING, code);
                pool.execute(NOTHING);
            }
            case TIMED_OUT_CALLBACK, TIMED_OUT_JDK_CALLBACK -> {
                submitWithCallback(pool, ignoresInterrupts, code);
                pool.reconfigure(settings -> settings.runTimeout(AT_ONCE));
            }
            case FINDING_RAISED, FINDING_CLEARED -> {
                pool.addFindingListener(findingListener(code));
                pool.reconfigure(settings -> settings.downAfterStall(AT_ONCE));
                pool.execute(NOTHING);
                if (this == FINDING_CLEARED) {
                    awaitFinding(pool, Finding.Kind.STALLED);
                    others.open();
                }
            }
            case REJECTION_HANDLER -> {
                pool.reconfigure(settings -> settings.queueCapacity(1));
                pool.execute(NOTHING);
                pool.execute(NOTHING);
            }
            case THREAD_FACTORY_FOR_DELAYED_TASK ->
                ((ManagedScheduledExecutor) pool).schedule(NOTHING, 5, MILLISECONDS);
            case NEXT_DELAY ->
                ((ManagedScheduledExecutor) pool).scheduleRepeatedly(NOTHING, Duration.ZERO, () -> {
                    code.run();
                    return null;
                });
            case KEY_HASH_CODE -> pool.serial(new Key(code, NOTHING)).execute(NOTHING);
            case KEY_EQUALS -> {
                pool.serial(new Key(NOTHING, code)).execute(others);
                pool.serial(new Key(NOTHING, code)).execute(NOTHING);
            }
            default -> pool.runAsync(NOTHING);
        }
    }

    private Submission submission() {
        return switch (this) {
            case JDK_CALLBACK, EXPIRED_JDK_CALLBACK, EVICTED_JDK_CALLBACK, TIMED_OUT_JDK_CALLBACK ->
                Submission.JDK_SUPPLY_ASYNC;
            case JDK_STAGE_CALLBACK -> Submission.JDK_STAGE;
            default -> Submission.SUPPLY_ASYNC;
        };
    }

    private void submitWithCallback(ManagedExecutor pool, Runnable task, UserCode code) {
        Runnable callback = switch (this) {
            case DROPPED_ON_EXPIRY, DROPPED_ON_EVICTION, DECORATOR_OF_EXPIRED_TASK -> NOTHING;
            default -> code;
        };
        submission().run(pool, task).whenComplete((result, failure) -> callback.run());
    }

    private Runnable decorate(Runnable task, UserCode code) {
        runIf(this == DECORATOR_CAPTURE, code);
        return () -> {
            runIf(this == DECORATOR_BEFORE_TASK || this == DECORATOR_OF_EXPIRED_TASK, code);
            task.run();
            runIf(this == DECORATOR_AFTER_TASK, code);
        };
    }

    private TaskListener listener(UserCode code) {
        return new TaskListener() {
            @Override
            public void beforeTask(TaskInfo task) {
                runIf(UserCodeSite.this == BEFORE_TASK, code);
            }

            @Override
            public void afterTask(TaskInfo task, Throwable failure) {
                runIf(UserCodeSite.this == AFTER_TASK, code);
            }

            @Override
            public void dropped(TaskInfo task, Outcome outcome) {
                code.run();
            }
        };
    }

    private FindingListener findingListener(UserCode code) {
        return new FindingListener() {
            @Override
            public void raised(Finding finding) {
                runIf(UserCodeSite.this == FINDING_RAISED, code);
            }

            @Override
            public void cleared(Finding finding) {
                code.run();
            }
        };
    }

    private static void runIf(boolean here, UserCode code) {
        if (here) {
            code.run();
        }
    }

    private record Key(Runnable inHashCode, Runnable inEquals) {

        @Override
        public int hashCode() {
            inHashCode.run();
            return 1;
        }

        @Override
        public boolean equals(Object other) {
            inEquals.run();
            return other instanceof Key;
        }
    }
}
