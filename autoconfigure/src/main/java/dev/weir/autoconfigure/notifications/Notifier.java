package dev.weir.autoconfigure.notifications;

import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Gives the pools' findings and changes to every channel. */
final class Notifier implements SmartInitializingSingleton, DisposableBean {

    private final ExecutorRegistry pools;
    private final List<Channel> channels;
    private final Duration closeTimeout;

    Notifier(ExecutorRegistry pools, List<Channel> channels, Duration closeTimeout) {
        this.pools = pools;
        this.channels = channels;
        this.closeTimeout = closeTimeout;
    }

    /** Listens to the pools themselves: an application's slow event listener must not delay a notification. */
    @Override
    public void afterSingletonsInstantiated() {
        if (channels.isEmpty()) {
            return;
        }
        List<String> names = pools.all().stream().map(ManagedExecutor::name).toList();
        channels.forEach(channel -> channel.start(names));
        pools.changeLog().addListener(change -> publish(new Event.OfChange(Instant.now(), change)));
        pools.onPool(pool -> new PoolListener().listenTo(pool));
    }

    @Override
    public void destroy() {
        long deadline = System.nanoTime() + closeTimeout.toNanos();
        channels.forEach(Channel::beginClosing);
        channels.forEach(channel -> channel.finishClosing(deadline));
    }

    private void publish(Event event) {
        channels.forEach(channel -> channel.offer(event));
    }

    /** A finding that is raised just as listening begins is seen twice, and published once. */
    private final class PoolListener implements FindingListener {

        private final Set<Finding.Kind> standing = EnumSet.noneOf(Finding.Kind.class);

        /** Holds the lock throughout, so that no finding clears before it is published as raised. */
        synchronized void listenTo(ManagedExecutor pool) {
            pool.addFindingListener(this);
            pool.snapshot().findings().forEach(this::raised);
        }

        @Override
        public synchronized void raised(Finding finding) {
            if (standing.add(finding.kind())) {
                publish(Event.OfFinding.of(finding, true));
            }
        }

        @Override
        public synchronized void cleared(Finding finding) {
            if (standing.remove(finding.kind())) {
                publish(Event.OfFinding.of(finding, false));
            }
        }
    }
}
