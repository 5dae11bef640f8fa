package dev.weir.internal.kernel;

import static dev.weir.testing.Interleavings.check;
import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.testing.Effort;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;

class CapacityCounterLincheckTest {

    @Test
    void theBoundIsExactWhileItChangesAndThePoolCloses() {
        new ModelCheckingOptions()
                .sequentialSpecification(Counters.class)
                .checkObstructionFreedom(true)
                .actorsBefore(0)
                .threads(2)
                .actorsPerThread(3)
                .actorsAfter(2)
                .iterations(Effort.times(15))
                .invocationsPerIteration(50)
                .check(Subject.class);
    }

    @Test
    void ofTwoClaimsForTheLastPlaceOneWins() {
        explore(50, () -> {
            var capacity = new CapacityCounter(() -> {});
            inParallel(() -> capacity.tryClaim(1), () -> capacity.tryClaim(1));
            check(capacity.held() == 1, "one slot is held");
        });
    }

    @Test
    void aPoolThatIsNeverEmptyNeverLooksEmpty() {
        explore(50, () -> {
            var capacity = new CapacityCounter(() -> {});
            capacity.tryClaim(2);
            inParallel(
                    () -> {
                        capacity.tryClaim(2);
                        capacity.free();
                    },
                    () -> check(capacity.held() > 0, "a slot is held"));
        });
    }

    @Test
    void aClaimThatRacesClosingIsRefusedOrSeenByTheCloser() {
        explore(50, () -> {
            var capacity = new CapacityCounter(() -> {});
            var accepted = new AtomicBoolean();
            var seen = new AtomicBoolean();
            inParallel(() -> accepted.set(capacity.tryClaim(1) != CapacityCounter.REFUSED), () -> {
                capacity.close();
                seen.set(capacity.held() > 0);
            });
            check(capacity.isClosed() && accepted.get() == seen.get(), "both agree on the claim");
        });
    }

    @Test
    void aSpareSlotGoesToOneOfTwoClaimsAndIsNeverMissed() {
        explore(50, () -> {
            var capacity = new CapacityCounter(() -> {});
            var kept = new AtomicBoolean();
            inParallel(
                    () -> {
                        kept.set(capacity.tryClaimDeferred(1, 1) != CapacityCounter.REFUSED && capacity.tryKeepSpare());
                        capacity.tryClaimDeferred(1, 1);
                    },
                    () -> capacity.tryClaim(1));
            check(capacity.held() == 1 && capacity.freed() == (kept.get() ? 1 : 0), "one slot is held");
        });
    }

    @Test
    void aSpareSlotIsNotReusedOnceTheCloserHasSeenThePoolEmpty() {
        explore(50, () -> {
            var capacity = new CapacityCounter(() -> {});
            var seenEmpty = new AtomicBoolean();
            inParallel(
                    () -> {
                        if (capacity.tryClaimDeferred(1, 1) != CapacityCounter.REFUSED && capacity.tryKeepSpare()) {
                            capacity.tryClaimDeferred(1, 1);
                        }
                    },
                    () -> {
                        capacity.close();
                        seenEmpty.set(capacity.held() == 0);
                    });
            check(!seenEmpty.get() || capacity.held() == 0, "a drained pool stays empty");
        });
    }

    /** Starts with two slots held, so that claims meet the bound. */
    public static final class Subject {
        private final CapacityCounter capacity = new CapacityCounter(() -> {});

        public Subject() {
            capacity.tryClaim(2);
            capacity.tryClaim(2);
        }

        @Operation
        public long tryClaim(@Param(gen = IntGen.class, conf = "2:3") int bound) {
            return capacity.tryClaim(bound);
        }

        @Operation
        public void free() {
            capacity.free();
        }

        @Operation(runOnce = true)
        public void close() {
            capacity.close();
        }

        @Operation
        public boolean tryDefer() {
            return capacity.tryDefer(1);
        }

        @Operation
        public void unpark() {
            capacity.undefer();
        }
    }

    public static final class Counters {
        private long claimed = 2;
        private long held = 2;
        private long deferred;
        private boolean closed;

        public long tryClaim(int bound) {
            if (closed || held >= bound) {
                return CapacityCounter.REFUSED;
            }
            held++;
            return claimed++;
        }

        public void free() {
            held--;
        }

        public void close() {
            closed = true;
        }

        public boolean tryDefer() {
            if (deferred >= 1) {
                return false;
            }
            deferred++;
            return true;
        }

        public void unpark() {
            deferred--;
        }
    }
}
