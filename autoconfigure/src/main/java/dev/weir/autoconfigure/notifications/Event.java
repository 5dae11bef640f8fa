package dev.weir.autoconfigure.notifications;

import dev.weir.Finding;
import dev.weir.PoolSetting;
import dev.weir.autoconfigure.registry.SettingsChange;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Something that happened to a pool. It holds no stack frame and no exception message. */
sealed interface Event {

    String CHANGED = "changed";

    /** What a channel can choose from. */
    List<String> KINDS = Stream.concat(Stream.of(Finding.Kind.values()).map(PoolSetting::spell), Stream.of(CHANGED))
            .toList();

    Instant time();

    String pool();

    /** One of {@link #KINDS}. */
    String kind();

    /** A finding was raised, or has cleared. */
    record OfFinding(
            Instant time,
            String pool,
            boolean raised,
            Finding.Kind finding,
            Instant since,
            String evidence,
            String advice)
            implements Event {

        static OfFinding of(Finding finding, boolean raised) {
            return new OfFinding(
                    Instant.now(),
                    finding.pool(),
                    raised,
                    finding.kind(),
                    finding.since(),
                    finding.evidence(),
                    finding.advice());
        }

        @Override
        public String kind() {
            return PoolSetting.spell(finding);
        }
    }

    /** Someone changed settings. */
    record OfChange(Instant time, SettingsChange change) implements Event {

        @Override
        public String pool() {
            return change.pool();
        }

        @Override
        public String kind() {
            return CHANGED;
        }
    }
}
