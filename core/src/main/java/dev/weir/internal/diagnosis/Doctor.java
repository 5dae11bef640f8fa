package dev.weir.internal.diagnosis;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.rescue.Deadlock;
import dev.weir.internal.time.Chore;
import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.List;

/** Looks at a pool five times a second while it is in use. */
public final class Doctor implements Chore {

    private final Engine engine;
    private long lastLook;
    private long lastActivity;

    public Doctor(Engine engine) {
        this.engine = engine;
    }

    @Override
    public long attend(long now) {
        if (now >= lastLook + Tuning.TICK) {
            lastLook = now;
            engine.sampler().observe(engine.passed(), now);
            boolean summariesToCome = engine.host().log().summarise(now);
            if (engine.submitted() == lastActivity && engine.runnable() == 0 && !summariesToCome) {
                return Clock.NEVER;
            }
            lastActivity = engine.submitted();
        }
        return lastLook + Tuning.TICK;
    }

    public void noteFull() {}

    public void noteDeadlock(Deadlock deadlock) {}

    public void signOff() {
        engine.host().log().summarise(Clock.NEVER);
    }

    public Duration oldestAge(int queued) {
        return Duration.ZERO;
    }

    public List<Finding> findings() {
        return List.of();
    }

    public void addListener(FindingListener listener) {}

    public Diagnosis diagnose() {
        return new Diagnosis(
                engine.host().statistics().byName(), engine.host().log().groups(), List.of(), null);
    }
}
