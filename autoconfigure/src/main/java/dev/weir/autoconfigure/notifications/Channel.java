package dev.weir.autoconfigure.notifications;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.autoconfigure.properties.Spelling;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One destination, with a thread of its own, so that a slow receiver holds up nothing else.
 *
 * <p>The lock guards the outbox and {@code closing}. It is never held during a request or while logging, so {@link
 * #offer} does not wait for either.
 */
final class Channel {

    private static final Logger log = LoggerFactory.getLogger(Channel.class);

    private final String name;
    private final ChannelProperties properties;
    private final Sender sender;
    private final Thread thread;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Outbox outbox;
    private boolean closing;

    Channel(String name, ChannelProperties properties, Sender sender, Pacing pacing) {
        this.name = name;
        this.properties = properties;
        this.sender = sender;
        this.outbox = new Outbox(pacing, System.nanoTime());
        this.thread = new Thread(this::run, "weir-notifications-" + name);
        thread.setDaemon(true);
    }

    /** An unknown name is no error, since a pool may be registered later, or may not be Weir's. */
    void start(List<String> knownPools) {
        for (String pool : properties.pools()) {
            if (Spelling.find(knownPools, pool).isEmpty()) {
                log.warn("Channel '{}' lists the pool '{}', which is not among {}", name, pool, knownPools);
            }
        }
        thread.start();
    }

    void offer(Event event) {
        if (properties.selects(event)) {
            update(() -> outbox.add(event, System.nanoTime()));
        }
    }

    /** Has what waits sent at once, unless the receiver has just failed. */
    void beginClosing() {
        update(() -> closing = true);
    }

    void finishClosing(long deadline) {
        try {
            NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
        int unsent = locked(outbox::size);
        if (unsent > 0) {
            log.warn("Channel '{}' closed, and dropped {} event(s)", name, unsent);
        }
    }

    private void run() {
        try {
            for (Message message = awaitMessage(); message != null; message = awaitMessage()) {
                attempt(message);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Null once the channel has closed. */
    private @Nullable Message awaitMessage() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (!closing) {
                long wait = outbox.nanosUntilDue(System.nanoTime());
                if (wait <= 0) {
                    return outbox.next();
                }
                changed.awaitNanos(wait);
            }
            return outbox.size() == 0 || outbox.isBackingOff(System.nanoTime()) ? null : outbox.next();
        } finally {
            lock.unlock();
        }
    }

    private void attempt(Message message) throws InterruptedException {
        Result result = sender.send(message);
        boolean done = locked(() -> outbox.attempted(result, System.nanoTime()));
        if (!done) {
            log.info("Channel '{}' will try again: {}", name, result.problem());
        } else if (result.status() != Result.Status.DELIVERED) {
            log.warn(
                    "Channel '{}' dropped {} event(s): {}",
                    name,
                    message.events().size(),
                    result.problem());
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signal();
        } finally {
            lock.unlock();
        }
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
