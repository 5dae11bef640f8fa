package dev.weir;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The detail behind a {@link PoolSnapshot}. It is immutable, and every list is capped.
 *
 * <p>Weir implements this interface and those nested in it, and later releases add methods to them.
 */
public interface Diagnosis {

    /** The name under which all task names past the cap are counted. */
    String OTHER_NAMES = "(other)";

    /** {@return statistics by task name, busiest first; names past the cap share the entry {@link #OTHER_NAMES}} */
    List<TaskName> taskNames();

    /** {@return the recent failures, latest first} */
    List<FailureGroup> failures();

    /** {@return the last few times that the pool was full, latest first} */
    List<Saturation> saturations();

    /** {@return how many threads the recent load would keep busy, or null on too little data} */
    @Nullable
    Sizing sizing();

    /** {@return the groups that hold the most tasks now, most first; empty unless the pool uses groups or priorities} */
    List<Group> groups();

    /** {@return the last few lasting changes of the thread limit, latest first; empty unless the pool is adaptive} */
    List<Decision> decisions();

    /** One change that an adaptive pool made to its thread limit. */
    interface Decision {

        /** {@return when it was made} */
        Instant time();

        /** {@return the limit before} */
        int from();

        /** {@return the limit after} */
        int to();

        /** {@return why, in one sentence with the evidence} */
        String reason();
    }

    /** The tasks of one group and priority that the pool holds now. */
    interface Group {

        /** {@return the text of the group's key, or null for the tasks that have none; it comes from users} */
        @Nullable
        String key();

        /** {@return the MDC key under which {@code fair-by} found that text, or null} */
        @Nullable
        String mdcKey();

        /** {@return the priority of these tasks} */
        Priority priority();

        /** {@return how many are running} */
        int threads();

        /** {@return how many wait} */
        int backlog();

        /** {@return how long they have lately waited for a thread} */
        Duration meanWait();

        /** {@return how many were refused since the group was last idle} */
        long rejected();
    }

    /** The tasks of one name since the pool was built. */
    interface TaskName {

        /** {@return the tasks' name} */
        String name();

        /** {@return a count for every outcome} */
        Map<Outcome, Long> outcomes();

        /** {@return how long they waited} */
        Histogram waitTime();

        /** {@return how long they ran} */
        Histogram runTime();
    }

    /** Failures with one task name, exception class and throw site. */
    interface FailureGroup {

        /** {@return the tasks' name} */
        String taskName();

        /** {@return the exception's class} */
        String exception();

        /** {@return how many there were} */
        long count();

        /** {@return when the first happened} */
        Instant first();

        /** {@return when the latest happened} */
        Instant last();

        /** {@return the message of the latest one logged in full, or null; it may hold private data} */
        @Nullable
        String message();

        /** {@return the stack trace of that same failure, from the throw site outwards} */
        List<StackTraceElement> stack();

        /** {@return the latest 20 values of each {@linkplain ManagedExecutor#reportMdcKeys reported key}, sorted} */
        Map<String, List<String>> mdc();
    }

    /** A period in which the pool was full, with the tasks that were running and queued when it began. */
    interface Saturation {

        /** {@return when it began} */
        Instant start();

        /** {@return when it ended, or null while it lasts} */
        @Nullable
        Instant end();

        /** {@return how many submissions found no slot} */
        long turnedAway();

        /** {@return the running tasks by name, most first} */
        List<Finding.NameCount> running();

        /** {@return the waiting tasks by name, most first} */
        List<Finding.NameCount> queued();
    }

    /**
     * The recent load, in threads. It is no advice on the size: more threads help only if run time stays the same, which takes an
     * experiment to know. An {@linkplain PoolSettings#adaptive adaptive} pool makes those.
     */
    interface Sizing {

        /** {@return how many threads all the arrivals would keep busy, at the present run time} */
        double busyThreads();

        /** {@return the rate of submissions, with the follow-ups that refused tasks would have brought} */
        double arrivalsPerSecond();

        /** {@return the mean run time} */
        double meanRunSeconds();

        /** {@return how {@link #busyThreads} follows from the other two numbers} */
        String arithmetic();

        /** {@return the line outside the JDK at which most of a few threads were found, if all are busy; else null} */
        @Nullable
        StackTraceElement waitsAt();
    }
}
