package dev.weir.internal.engine;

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

class PlacesLincheckTest {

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
            var places = new Places(() -> {});
            inParallel(() -> places.tryClaim(1), () -> places.tryClaim(1));
            check(places.held() == 1, "one place is held");
        });
    }

    @Test
    void aPoolThatIsNeverEmptyNeverLooksEmpty() {
        explore(50, () -> {
            var places = new Places(() -> {});
            places.tryClaim(2);
            inParallel(
                    () -> {
                        places.tryClaim(2);
                        places.free();
                    },
                    () -> check(places.held() > 0, "a place is held"));
        });
    }

    @Test
    void aClaimThatRacesClosingIsRefusedOrSeenByTheCloser() {
        explore(50, () -> {
            var places = new Places(() -> {});
            var accepted = new AtomicBoolean();
            var seen = new AtomicBoolean();
            inParallel(() -> accepted.set(places.tryClaim(1) != Places.REFUSED), () -> {
                places.close();
                seen.set(places.held() > 0);
            });
            check(places.isClosed() && accepted.get() == seen.get(), "both agree on the claim");
        });
    }

    /** Starts with two places held, so that claims meet the bound. */
    public static final class Subject {
        private final Places places = new Places(() -> {});

        public Subject() {
            places.tryClaim(2);
            places.tryClaim(2);
        }

        @Operation
        public long tryClaim(@Param(gen = IntGen.class, conf = "2:3") int bound) {
            return places.tryClaim(bound);
        }

        @Operation
        public void free() {
            places.free();
        }

        @Operation(runOnce = true)
        public void close() {
            places.close();
        }

        @Operation
        public boolean tryPark() {
            return places.tryPark(1);
        }

        @Operation
        public void unpark() {
            places.unpark();
        }
    }

    public static final class Counters {
        private long claimed = 2;
        private long held = 2;
        private long parked;
        private boolean closed;

        public long tryClaim(int bound) {
            if (closed || held >= bound) {
                return Places.REFUSED;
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

        public boolean tryPark() {
            if (parked >= 1) {
                return false;
            }
            parked++;
            return true;
        }

        public void unpark() {
            parked--;
        }
    }
}
