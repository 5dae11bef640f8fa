package dev.weir.autoconfigure.notifications;

import static dev.weir.autoconfigure.notifications.Samples.raised;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Simulates a channel at its real pace, a second at a time. */
class OutboxTest {

    /** The clock wraps round during each test, as {@link System#nanoTime} may. */
    private static final long START = Long.MAX_VALUE - SECONDS.toNanos(3);

    private final Outbox outbox = new Outbox(Pacing.DEFAULT, START);
    private final List<Integer> times = new ArrayList<>();
    private final List<Message> sent = new ArrayList<>();
    private Result answer = Result.DELIVERED;
    private int second;

    @Test
    void aLoneEventGoesOutAfterTwoSecondsAndOnce() {
        add("orders");
        pass(600);

        assertThat(times).containsExactly(2);
    }

    @Test
    void aStormOfEightSecondsBecomesTwoMessages() {
        for (int pool = 0; pool < 200; pool++) {
            add("pool-" + pool);
            pass(pool % 25 == 24 ? 1 : 0);
        }
        pass(600);

        assertThat(sent).map(message -> message.events().size()).containsExactly(125, 75);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aNewFindingWaitsAtMostFourSecondsWhateverElseIsSentAndTheRateLimitHolds(long seed) {
        var random = new Random(seed);
        Map<Event, Integer> added = new HashMap<>();
        while (second < 3000) {
            add("noisy");
            if (random.nextInt(second < 1500 ? 150 : 2) == 0) {
                Event stalled = Samples.stalled("pool-" + second);
                added.put(stalled, second);
                outbox.add(stalled, now());
            }
            pass(1);
        }
        pass(5);

        for (int i = 0; i < sent.size(); i++) {
            int time = times.get(i);
            sent.get(i).events().stream()
                    .filter(added::containsKey)
                    .forEach(event -> assertThat(time - added.remove(event)).isLessThanOrEqualTo(4));
            assertThat(times)
                    .filteredOn(later -> later >= time && later < time + 60)
                    .hasSizeLessThanOrEqualTo(15);
        }
        assertThat(added).isEmpty();
    }

    @Test
    void aNewFindingDoesNotWaitForTheRetryOfAnEarlierMessage() {
        answer = Result.failed("down");
        add("orders");
        pass(70);
        answer = Result.DELIVERED;
        outbox.add(Samples.stalled("orders"), now());
        pass(600);

        assertThat(times).containsExactly(2, 6, 14, 30, 62, 70, 74);
    }

    @Test
    void aNewFindingBringsOneRetryForwardAndUsesUpNoAttempt() {
        answer = Result.failed("down");
        add("orders");
        pass(20);
        outbox.add(Samples.stalled("orders"), now());
        pass(600);

        assertThat(times).startsWith(2, 6, 14, 20, 52);
        assertThat(sent).filteredOn(sent.get(0)::equals).hasSize(Outbox.ATTEMPTS + 1);
    }

    @Test
    void aNewFindingThatComesDuringAFailingRequestStillBringsTheRetryForward() {
        answer = Result.failed("down");
        add("orders");
        pass(30);

        outbox.next();
        outbox.add(Samples.stalled("orders"), now());
        outbox.attempted(answer, now());

        assertThat(outbox.nanosUntilDue(now())).isEqualTo(SECONDS.toNanos(4));
    }

    @Test
    void anEndlessStormSlowsToAMessageAMinuteAndCalmRestoresThePace() {
        while (second < 300) {
            add("orders");
            pass(1);
        }
        pass(300);
        add("orders");
        pass(3);
        add("orders");
        pass(60);

        assertThat(times).containsExactly(4, 15, 26, 42, 74, 134, 194, 254, 314, 602, 606);
        assertThat(sent.stream().mapToInt(message -> message.events().size()).sum())
                .isEqualTo(302);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 10, 13})
    void noRhythmOfEventsGivesOverFifteenRequestsAMinute(int period) {
        while (second < 600) {
            add("orders");
            pass(period);
        }

        assertThat(times)
                .hasSizeGreaterThan(10)
                .allSatisfy(from -> assertThat(times)
                        .filteredOn(time -> time >= from && time < from + 60)
                        .hasSizeLessThanOrEqualTo(15));
    }

    @Test
    void aFailingMessageIsTriedSixTimesAndTheNextTellsOfItsLoss() {
        answer = Result.failed("down");
        add("orders");
        pass(600);

        assertThat(times).containsExactly(2, 6, 14, 30, 62, 122);
        assertThat(Set.copyOf(sent)).hasSize(1);

        answer = Result.DELIVERED;
        add("mail");
        pass(60);
        add("mail");
        pass(60);

        assertThat(sent.subList(6, sent.size())).map(Message::lost).containsExactly(1L, 0L);
    }

    @Test
    void aRefusedMessageIsNotTriedAgain() {
        answer = Result.refused("wrong secret");
        add("orders");
        pass(600);

        assertThat(times).containsExactly(2);
    }

    @Test
    void theReceiversWaitIsKeptAndLaterEventsStayBehind() {
        answer = Result.failed("rate limit", ofMinutes(10));
        add("orders");
        pass(3);
        answer = Result.DELIVERED;
        add("mail");
        pass(1000);

        assertThat(times).containsExactly(2, 602, 606);
        assertThat(sent).map(message -> message.events().get(0).pool()).containsExactly("orders", "orders", "mail");
    }

    @Test
    void aFullBacklogKeepsTheNewestAndCountsTheRest() {
        IntStream.range(0, 5000).forEach(pool -> add("pool-" + pool));
        assertThat(outbox.size()).isEqualTo(1000);

        pass(3);

        assertThat(sent.get(0).lost()).isEqualTo(4000);
        assertThat(sent.get(0).events().get(0).pool()).isEqualTo("pool-4000");
    }

    private void add(String pool) {
        outbox.add(raised(pool), now());
    }

    private void pass(int seconds) {
        for (int end = second + seconds; second < end; second++) {
            if (outbox.nanosUntilDue(now()) <= 0) {
                times.add(second);
                sent.add(outbox.next());
                outbox.attempted(answer, now());
            }
        }
    }

    private long now() {
        return START + SECONDS.toNanos(second);
    }
}
