package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CurrentUserTest {

    private final ManagedExecutor byUser =
            ManagedExecutor.builder("by-user").fairBy(" User ").paused(true).build();
    private final ManagedExecutor other = ManagedExecutor.builder("other").build();

    @AfterEach
    void shutDown() {
        byUser.shutdownNow();
        other.shutdownNow();
    }

    private static List<String> groups(ManagedExecutor pool) {
        return pool.diagnose().groups().stream()
                .map(Diagnosis.Group::key)
                .filter(Objects::nonNull)
                .toList();
    }

    @Test
    void aTasksGroupIsItsUserUnlessAViewNamesOne() {
        CurrentUser.callAs("ada", () -> byUser.runAsync(() -> {}));
        CurrentUser.callAs("bob", () -> byUser.group("reports").runAsync(() -> {}));
        CurrentUser.callAs("cy", () -> CurrentUser.callAs(null, () -> byUser.runAsync(() -> {})));
        byUser.execute(() -> {});

        assertThat(groups(byUser)).containsExactlyInAnyOrder("ada", "reports");
    }

    @Test
    void theUserPassesThroughOtherPoolsAndStages() {
        CurrentUser.callAs("ada", () -> other.runAsync(() -> byUser.execute(() -> {})))
                .join();
        CurrentUser.callAs("bob", () -> other.runAsync(() -> {}).thenRunAsync(() -> byUser.execute(() -> {})))
                .join();
        CurrentUser.callAs("cy", () -> other.group("tenant").runAsync(() -> byUser.execute(() -> {})))
                .join();

        assertThat(groups(byUser)).containsExactlyInAnyOrder("ada", "bob", "cy");
    }

    @Test
    void onlyAPoolThatIsFairByUserTakesTheUserAsAGroup() {
        other.reconfigure(settings -> settings.fairBy("mdc:tenant").paused(true));
        CurrentUser.callAs("ada", () -> other.runAsync(() -> {}));
        assertThat(groups(other)).isEmpty();

        other.reconfigure(settings -> settings.fairBy("user"));
        CurrentUser.callAs("bob", () -> other.runAsync(() -> {}));
        assertThat(groups(other)).containsExactly("bob");
    }
}
