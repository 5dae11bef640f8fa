package dev.weir.demo.network;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * Makes each remote call wait. A visitor can change a remote's delay, and an incident can inject a delay or a failure. The
 * later of the two applies. They are kept apart, so that the visitor's delay outlasts the incident.
 */
@Component
public class Network {

    private final Duration usualDelay;
    private final Map<Remote, Duration> changedDelays = new ConcurrentHashMap<>();
    private final Map<Remote, Duration> injectedDelays = new ConcurrentHashMap<>();
    private final Set<Remote> down = ConcurrentHashMap.newKeySet();

    Network(@Value("${mall.lookup-delay}") Duration usualDelay) {
        this.usualDelay = usualDelay;
    }

    /** Blocks for as long as a round trip to this remote takes. */
    public void roundTrip(Remote remote) {
        try {
            Thread.sleep(delayOf(remote).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + remote.label(), e);
        }
        if (down.contains(remote)) {
            throw new IllegalStateException("The " + remote.label() + " service is down");
        }
    }

    /** Sets a delay that lasts until {@link #restore}. */
    void slowDown(Remote remote, Duration delay) {
        changedDelays.put(remote, delay);
        clearInjected(remote);
    }

    void restore(Remote remote) {
        changedDelays.remove(remote);
        clearInjected(remote);
    }

    public void injectDelay(Remote remote, Duration delay) {
        injectedDelays.put(remote, delay);
    }

    public void injectFailure(Remote remote) {
        down.add(remote);
    }

    public void clearInjected(Remote remote) {
        injectedDelays.remove(remote);
        down.remove(remote);
    }

    public Duration delayOf(Remote remote) {
        return injectedDelays.getOrDefault(remote, changedDelays.getOrDefault(remote, usualDelay));
    }
}
