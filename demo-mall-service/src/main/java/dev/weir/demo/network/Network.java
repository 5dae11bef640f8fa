package dev.weir.demo.network;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.stereotype.Component;

/** Makes each remote call wait. {@code /actuator/network/{remote}} changes one call's delay while the shop runs. */
@Component
@Endpoint(id = "network")
public class Network {

    private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);

    private final Duration usualDelay;
    private final Map<Remote, Duration> changedDelays = new ConcurrentHashMap<>();

    Network(@Value("${mall.lookup-delay}") Duration usualDelay) {
        this.usualDelay = usualDelay;
    }

    /** Blocks for as long as a round trip to this remote takes. */
    public void roundTrip(Remote remote) {
        try {
            Thread.sleep(changedDelays.getOrDefault(remote, usualDelay).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + remote.label(), e);
        }
    }

    @WriteOperation
    public void slowDown(@Selector Remote remote, Duration delay) {
        if (delay.isNegative() || delay.compareTo(LONGEST_DELAY) > 0) {
            String reason = "delay must be from 0ms to " + LONGEST_DELAY.toSeconds() + "s";
            throw new InvalidEndpointRequestException(reason, reason);
        }
        changedDelays.put(remote, delay);
    }

    @DeleteOperation
    public void restore(@Selector Remote remote) {
        changedDelays.remove(remote);
    }
}
