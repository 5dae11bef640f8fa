package dev.weir.internal.util;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Where another thread is at this moment. */
public final class ThreadStacks {

    private static final int MAX_FRAMES = 40;

    private ThreadStacks() {}

    /** The top of its stack. */
    public static List<StackTraceElement> frames(Thread thread) {
        return Arrays.stream(thread.getStackTrace()).limit(MAX_FRAMES).toList();
    }

    /** The same without the frames of the JDK and of Weir at the top, so that it begins in the user's code. */
    public static List<StackTraceElement> userFrames(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .dropWhile(frame -> "java.base".equals(frame.getModuleName())
                        || frame.getClassName().startsWith("dev.weir.internal."))
                .limit(MAX_FRAMES)
                .toList();
    }

    /** Whether it is parked on one of the JDK's futures, which does not say on which. */
    public static boolean isInJdkJoin(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && blocker.getClass().getNestHost() == CompletableFuture.class;
    }
}
