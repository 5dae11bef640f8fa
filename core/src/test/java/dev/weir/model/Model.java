package dev.weir.model;

import dev.weir.Outcome;
import dev.weir.PoolSnapshot.State;
import dev.weir.model.Step.Resize;
import dev.weir.model.Step.Way;
import dev.weir.model.View.Result;
import dev.weir.testing.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A pool as the manual describes it, with two lists and no threads. Tasks are numbered in the order of submission. */
final class Model {

    private static final Set<Outcome> LOGGED =
            Set.of(Outcome.FAILED, Outcome.DISCARDED, Outcome.EVICTED, Outcome.ABANDONED);

    private final Kind kind;
    private final List<Job> jobs = new ArrayList<>();
    private final List<Job> running = new ArrayList<>();
    private final Deque<Job> queue = new ArrayDeque<>();
    private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);

    private Resize settings;
    private State state = State.RUNNING;
    private int threads;
    private long callerRuns;
    private long logged;

    /** From then on only permits count, and how many workers there are depends on timing. */
    private boolean hasCalls;

    Model(Kind kind, Resize settings) {
        this.kind = kind;
        this.settings = settings;
    }

    void submit(Way way) {
        var job = new Job(jobs.size(), way);
        jobs.add(job);
        hasCalls |= way == Way.CALL;
        settle();
        if (state != State.RUNNING) {
            reject(job);
        } else if (held() < bound()) {
            accept(job);
        } else if (way == Way.CALL) {
            reject(job);
        } else {
            overflow(job);
        }
        settle();
    }

    private void accept(Job job) {
        queue.add(job);
        if (threads < settings.core()) {
            threads++;
        }
    }

    private void overflow(Job job) {
        switch (settings.policy()) {
            case ABORT, BLOCK -> reject(job);
            case DISCARD -> drop(job, Outcome.DISCARDED);
            case CALLER_RUNS -> {
                callerRuns++;
                job.starts++;
                end(job, Outcome.SUCCEEDED, Result.VALUE);
            }
            case DISCARD_OLDEST -> {
                // Above a bound that has shrunk, an eviction would make no room.
                Job oldest = queue.stream()
                        .filter(each -> each.way != Way.CALL)
                        .findFirst()
                        .orElse(null);
                if (oldest == null || held() > bound()) {
                    drop(job, Outcome.DISCARDED);
                } else {
                    queue.remove(oldest);
                    drop(oldest, Outcome.EVICTED);
                    accept(job);
                }
            }
        }
    }

    List<Integer> running() {
        return running.stream().map(job -> job.id).toList();
    }

    void finish(int id, boolean throwing) {
        Job job = jobs.get(id);
        running.remove(job);
        if (job.way == Way.CALL && job.interrupted) {
            end(job, Outcome.CANCELLED, throwing ? Result.OWN_EXCEPTION : Result.VALUE);
        } else if (throwing && !job.failureGoesUnseen) {
            end(job, Outcome.FAILED, Result.OWN_EXCEPTION);
        } else {
            end(job, job.result == Result.CANCELLED ? Outcome.CANCELLED : Outcome.SUCCEEDED, Result.VALUE);
        }
        settle();
    }

    /** The latest tasks whose cancellation the pool would hear of, whether or not they have ended. */
    List<Integer> cancellable() {
        return jobs.stream()
                .skip(Math.max(0, jobs.size() - 8))
                .filter(job -> job.way != Way.EXECUTE && job.way != Way.FOREIGN_FUTURE)
                .filter(job -> job.result != Result.THROWN_AT_SUBMITTER)
                .map(job -> job.id)
                .toList();
    }

    void cancel(int id, boolean interrupt) {
        Job job = jobs.get(id);
        if (job.way == Way.CALL) {
            job.interrupted |= running.contains(job);
            if (queue.remove(job)) {
                end(job, Outcome.CANCELLED, Result.REJECTION);
            }
        } else if (queue.remove(job)) {
            end(job, Outcome.CANCELLED, Result.CANCELLED);
        } else if (job.result == Result.PENDING) {
            job.result = Result.CANCELLED;
            job.failureGoesUnseen = interrupt && job.way != Way.JDK_SUPPLY_ASYNC;
            job.interrupted |= job.failureGoesUnseen;
        }
        settle();
    }

    void resize(Resize to) {
        settings = to;
        settle();
    }

    /** Returns how many tasks were abandoned. */
    int shutdown(boolean now) {
        int abandoned =
                now ? (int) queue.stream().filter(job -> job.way != Way.CALL).count() : 0;
        if (now) {
            queue.forEach(job -> drop(job, Outcome.ABANDONED));
            queue.clear();
            running.forEach(job -> job.interrupted = true);
            state = State.STOPPING;
        } else if (state == State.RUNNING) {
            state = State.DRAINING;
        }
        settle();
        return abandoned;
    }

    /** The pool's timer can catch a task on its way to a worker, and start a thread that the pool was free to start. */
    void allowEarlyThreads(int seen) {
        if (state != State.TERMINATED && seen <= (kind == Kind.QUEUE_FIRST ? settings.core() : settings.max())) {
            threads = Math.max(threads, seen);
        }
    }

    private void settle() {
        threads = Math.min(threads, Math.max(settings.max(), running.size()));
        while (threads < settings.max() && held() > threads && wantsThread()) {
            threads++;
        }
        while (running.size() < (hasCalls ? settings.max() : threads) && !queue.isEmpty()) {
            Job next = queue.remove();
            next.starts++;
            running.add(next);
        }
        if (state != State.RUNNING && held() == 0) {
            state = State.TERMINATED;
            threads = 0;
        }
    }

    private boolean wantsThread() {
        return kind != Kind.QUEUE_FIRST
                || threads < Math.max(1, settings.core())
                || held() - threads > settings.capacity();
    }

    private void reject(Job job) {
        end(job, Outcome.REJECTED, Result.THROWN_AT_SUBMITTER);
        job.result = job.way == Way.CALL ? Result.REJECTION : Result.THROWN_AT_SUBMITTER;
    }

    private void drop(Job job, Outcome outcome) {
        end(job, outcome, job.way == Way.FOREIGN_FUTURE ? Result.CANCELLED : Result.REJECTION);
    }

    private void end(Job job, Outcome outcome, Result result) {
        outcomes.merge(outcome, 1L, Long::sum);
        logged += job.way != Way.CALL && LOGGED.contains(outcome) ? 1 : 0;
        if (job.result == Result.PENDING) {
            job.result = result;
        }
    }

    boolean knowsThreads() {
        return kind.keepsThreads() && !hasCalls;
    }

    boolean isFull() {
        return held() >= bound();
    }

    private int held() {
        return running.size() + queue.size();
    }

    private int bound() {
        return settings.max() + settings.capacity();
    }

    View view() {
        return new View(
                state,
                knowsThreads() ? threads : 0,
                running.size(),
                queue.size(),
                Math.max(0, Math.min(settings.capacity() - queue.size(), bound() - held())),
                "active " + running.size() + ", queued " + queue.size(),
                jobs.size(),
                outcomes,
                callerRuns,
                logged,
                jobs.stream()
                        .map(job -> new View.OfTask(job.starts, job.interrupted, job.result))
                        .toList());
    }

    private static final class Job {
        final int id;
        final Way way;
        int starts;
        boolean interrupted;

        /** What an interrupted task throws is expected. */
        boolean failureGoesUnseen;

        Result result;

        Job(int id, Way way) {
            this.id = id;
            this.way = way;
            this.result = way == Way.EXECUTE ? Result.NO_FUTURE : Result.PENDING;
        }
    }
}
