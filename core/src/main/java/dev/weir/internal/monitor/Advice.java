package dev.weir.internal.monitor;

/**
 * All that a finding may advise. {@code AdviceTest} shows for each that following it helps. None advises an interrupt, which
 * may close a connection while its query runs on.
 */
enum Advice {
    CALL_TIMEOUT("See in the running tasks' stacks which call they wait in, and give that call a timeout of its own."),
    MORE_THREADS("Raise max-size if the tasks mostly wait, and what they call can serve more of them at once."),
    SEND_LESS("These tasks wait for their own group's share, cap or key, so have their sender send fewer."),
    LONGER_QUEUE("If the load comes in bursts, raise queue-capacity."),
    LONGER_QUEUE_TIMEOUT("If the load comes in bursts, raise queue-timeout."),
    SHORT_QUEUE_TIMEOUT("If late work is of no use, set queue-timeout to the longest wait that is."),
    ROOM_FOR_TIMERS("Tasks that are not yet due fill the queue, so raise queue-capacity."),
    THREAD_FOR_EACH_JOB("Raise max-size, so that both have a thread."),
    THREADS_FIRST("Set growth: threads-first."),
    RESUME("Set paused: false to resume it."),
    EXPECT_EXCEPTION(
            "The failure is in the log, or with the caller of a call. If it is an ordinary answer, list its class in expected-exceptions."),
    COMPOSE("Compose the futures instead of waiting inside a task."),
    OWN_FUTURES("Wait with the pool's own futures and pool.all, which are rescued."),
    ASYNC_STAGE("See in the stacks what the callbacks wait for, and move that into an async stage."),
    OWN_SUPPLY_ASYNC("Use pool.supplyAsync(fn), or include the module jdk.unsupported in the runtime.");

    final String text;

    Advice(String text) {
        this.text = text;
    }
}
