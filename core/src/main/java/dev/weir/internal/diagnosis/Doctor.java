package dev.weir.internal.diagnosis;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.internal.engine.Backlog;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.rescue.Deadlock;
import dev.weir.internal.task.Host;
import dev.weir.internal.time.Chore;
import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Examines a pool on every tick while tasks wait or something is wrong, once a second while it has no worker to spare,
 * and otherwise only reads its load. The timer keeps the beat. An examination logs and calls listeners, so it runs on a
 * courier.
 */
public final class Doctor implements Chore {

    private static final long CHECK_UP = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private final Host host;
    private final Census census;
    private final Saturations saturations;
    private final Deadlocks deadlocks;
    private final List<Symptom> symptoms;
    private final Findings findings;
    private final LoadMeter load;

    /** Whoever sets this owns the state of the symptoms and the findings. */
    private final AtomicBoolean examining = new AtomicBoolean();

    private volatile boolean deadlockIsNews;
    private volatile boolean standingStill;
    private volatile boolean signedOff;

    // The timer's own.
    private long lastTick;
    private long lastTraffic;
    private long checkedAt;
    private long checkedTraffic;
    private boolean tasksWaited;

    public Doctor(Engine engine, Backlog keyed) {
        this.engine = engine;
        host = engine.host();
        census = new Census(engine);
        saturations = new Saturations(engine, census);
        deadlocks = new Deadlocks(engine);
        symptoms = List.of(
                deadlocks,
                new Starvation(engine),
                new Stall(engine, census, keyed),
                saturations,
                new MaxUnused(engine, census));
        findings = new Findings(host.log());
        load = new LoadMeter(engine);
    }

    @Override
    public long attend(long now) {
        if (now < lastTick + Tuning.TICK) {
            return lastTick + Tuning.TICK;
        }
        lastTick = now;
        // Read first: whatever a task or an examination that has ended by now has left to do is then seen below.
        boolean idle = !examining.get() && !engine.vitals().isWorking();
        long passed = engine.vitals().passed();
        engine.sampler().observe(passed, now);
        long traffic = engine.vitals().submitted() + passed;
        standingStill = traffic == lastTraffic;
        lastTraffic = traffic;

        boolean checkUp = standingStill || now >= checkedAt + CHECK_UP;
        boolean unwell = tasksAreHeldUp() || hasFindings() || (checkUp && hasUnlogged());
        if (checkUp && traffic != checkedTraffic) {
            checkedAt = now;
            checkedTraffic = traffic;
            load.read(now);
            unwell |= engine.crew().isAllBusy();
        }
        if (unwell) {
            sendForExamination();
        }
        return idle && standingStill && !unwell ? Clock.NEVER : now + Tuning.TICK;
    }

    private boolean hasFindings() {
        return deadlockIsNews || saturations.isOpen() || !findings.standing().isEmpty();
    }

    private boolean hasUnlogged() {
        return host.log().hasUnlogged();
    }

    /** A task that is seen waiting just once, beside an idle worker, is only on its way to that worker. */
    private boolean tasksAreHeldUp() {
        boolean waitedBefore = tasksWaited;
        tasksWaited = tasksWait();
        return tasksWaited && (waitedBefore || engine.crew().isAllBusy());
    }

    /** Not counting those that wait for their time, or an idle scheduled pool would never rest. */
    private boolean tasksWait() {
        return !engine.queue().isEmpty()
                || (engine.vitals().isWorking()
                        && engine.vitals().held() > engine.vitals().runnable());
    }

    private void sendForExamination() {
        if (!examining.compareAndSet(false, true)) {
            return;
        }
        try {
            host.background().execute(() -> {
                try {
                    examine(Clock.now());
                } catch (Throwable failure) {
                    host.log().troubleWith("diagnosis", failure);
                } finally {
                    examining.set(false);
                }
                // Races with signOff, which gives way to an examination under way.
                if (signedOff) {
                    signOff();
                }
            });
        } catch (Throwable noCourier) {
            examining.set(false);
            throw noCourier;
        }
    }

    private void examine(long now) {
        if (standingStill) {
            engine.crew().relieve(); // While tasks move, a worker between two of them would look like one held up.
        }
        deadlockIsNews = false; // Before looking, so that none is noted unseen.
        findings.update(symptoms, now);
        host.log().summarise(now);
    }

    /** At termination: logs what is outstanding, and clears the findings. */
    public void signOff() {
        signedOff = true;
        host.log().summarise(Clock.NEVER);
        if (examining.compareAndSet(false, true)) {
            if (!findings.standing().isEmpty()) {
                host.background().execute(() -> findings.update(List.of(), Clock.now()));
            }
        }
    }

    public void noteFull(boolean late) {
        saturations.noteFull(late);
    }

    public void noteDeadlock(Deadlock deadlock) {
        deadlocks.note(deadlock, Clock.now());
        deadlockIsNews = true;
    }

    public int heldByCallbacks() {
        return census.heldByCallbacks(Clock.now());
    }

    public Duration oldestAge() {
        return Duration.ofNanos(census.oldestAge(Clock.now()));
    }

    public List<Finding> findings() {
        return findings.standing();
    }

    public void addListener(FindingListener listener) {
        findings.addListener(listener);
    }

    public Diagnosis diagnose() {
        return new Diagnosis(
                host.statistics().byName(), host.log().groups(), saturations.recent(), load.advice(Clock.now()));
    }
}
