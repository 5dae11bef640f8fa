package dev.weir.demo.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.demo.incident.Report.Note;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RecordingTest {

    private final ManagedExecutor pool = mock(RETURNS_DEEP_STUBS);
    private final Clients clients = new Clients("Shoppers", 1, n -> new CompletableFuture<>());
    private final Plan.Step step = new Plan.Step("", 1, Map.of());
    private final Instant earlier = Instant.now().minusSeconds(30);

    @Test
    void aFindingFromTheIncidentBeforeIsNotShownThoughItsFiguresChange() {
        Recording recording = recording(false);
        recording.tally(step, clients).add(Result.DEGRADED, 1);

        assertThat(shown(recording, earlier, "12 of 20 failed")).isEmpty();
        assertThat(shown(recording, Instant.now().plusSeconds(1), "new")).containsExactly("new");
    }

    @Test
    void aRepeatShowsTheFindingAgainOnceRequestsSuffer() {
        Recording recording = recording(true);
        recording.tally(step, clients).add(Result.COMPLETE, 1);
        assertThat(shown(recording, earlier, "12 of 20 failed")).isEmpty();

        recording.tally(step, clients).add(Result.FAILED, 1);

        assertThat(shown(recording, earlier, "19 of 20 failed")).containsExactly("19 of 20 failed");
    }

    private Recording recording(boolean repeat) {
        when(pool.diagnose().decisions()).thenReturn(List.of());
        Plan plan = new Plan(List.of(clients), List.of(step), List.of(), () -> {});
        return new Recording(new MovingKnee(pool), plan, 1, repeat);
    }

    private List<String> shown(Recording recording, Instant since, String evidence) {
        Finding finding = mock();
        when(finding.kind()).thenReturn(Finding.Kind.FAILING);
        when(finding.since()).thenReturn(since);
        when(finding.evidence()).thenReturn(evidence);
        when(pool.snapshot().findings()).thenReturn(List.of(finding));
        recording.sample(step, 1);
        return recording.report().findings().stream().map(Note::text).toList();
    }
}
