package dev.weir.demo.network;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;

/** A network without delays, on which a test decides which calls hang or fail. */
public class ScriptedNetwork extends Network {

    private final Map<Remote, Runnable> script = new ConcurrentHashMap<>();
    private final Phaser release = new Phaser(1);

    public ScriptedNetwork() {
        super(Duration.ZERO);
    }

    @Override
    public void roundTrip(Remote remote) {
        script.getOrDefault(remote, () -> {}).run();
    }

    public void on(Remote remote, Runnable action) {
        script.put(remote, action);
    }

    /** Calls wait until {@link #heal}. */
    public void hang(Remote remote) {
        int phase = release.getPhase();
        on(remote, () -> release.awaitAdvance(phase));
    }

    public void fail(Remote remote) {
        on(remote, () -> {
            throw new IllegalStateException(remote.label() + " is down");
        });
    }

    public void heal() {
        script.clear();
        release.arrive();
    }
}
