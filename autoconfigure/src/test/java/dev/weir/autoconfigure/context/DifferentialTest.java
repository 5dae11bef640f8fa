package dev.weir.autoconfigure.context;

import static java.util.concurrent.CompletableFuture.allOf;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.SettableFuture;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The same code on {@code ThreadPoolTaskExecutor} and on Weir: each task and callback sees the same context. */
@ParameterizedClass
@EnumSource(Carrying.class)
@ExtendWith(Users.class)
class DifferentialTest {

    @Parameter
    Carrying carrying;

    @Test
    void eachWayOfSubmittingCarriesTheSubmittersContext() {
        var seen = onBoth((pools, sightings) -> Users.as("ann", () -> {
            pools.queued().execute(sightings.command("execute"));
            pools.queued().submit(sightings.command("runnable"));
            pools.queued().submit(() -> sightings.record("callable"));
            pools.queued().submitCompletable(() -> sightings.record("completable"));
            pools.queued().execute(() -> pools.queued().execute(sightings.command("child")));
            new ExecutorCompletionService<String>(pools.service()).submit(() -> sightings.record("service"));
            new CompletableFuture<String>().completeAsync(sightings.task("completeAsync"), pools.queued());
        }));

        assertThat(seen.values()).hasSize(7).containsOnly(carrying.carried("ann"));
    }

    @Test
    void everyStageOfAJdkChainHasTheTenant() {
        var seen = onBoth((pools, sightings) -> Users.as(
                "ann",
                () -> supplyAsync(sightings.task("first"), pools.queued())
                        .thenApplyAsync(sightings.stage("async"), pools.queued())
                        .thenApply(sightings.stage("inline"))
                        .thenComposeAsync(
                                name -> supplyAsync(sightings.task("composed"), pools.queued()), pools.queued())
                        .thenAcceptAsync(name -> sightings.record("last"), pools.queued())));

        assertThat(seen.values()).hasSize(5).containsOnly(carrying.carried("ann"));
    }

    @Test
    void aCallbackOfAllOfHasTheTenantAndTheMdc() {
        var seen = onBoth((pools, sightings) -> Users.as("ann", () -> {
            var both = allOf(
                    pools.queued().submitCompletable(() -> 1), pools.queued().submitCompletable(() -> 2));
            both.thenApply(sightings.stage("inline"));
            both.thenApplyAsync(sightings.stage("async"), pools.queued());
        }));

        assertThat(seen.values()).hasSize(2).containsOnly(carrying.carried("ann"));
    }

    @Test
    void theFallbacksOfAFailedTaskHaveItsContext() {
        var seen = onBoth((pools, sightings) -> Users.as("ann", () -> {
            CompletableFuture<String> failed =
                    supplyAsync(() -> List.<String>of().get(0), pools.queued());
            failed.exceptionally(sightings.stage("inline"));
            failed.exceptionallyAsync(sightings.stage("async"), pools.queued());
        }));

        assertThat(seen.values()).hasSize(2).containsOnly(carrying.carried("ann"));
    }

    @Test
    void aCallbackOfASharedFutureHasOnlyWhatIsCarriedFromWhoeverCompletesIt() {
        var seen = onBoth((pools, sightings) -> {
            var guavas = SettableFuture.<String>create();
            var jdks = new CompletableFuture<String>();
            Users.as("ann", () -> {
                var unused = Futures.transform(guavas, sightings.stage("Guava")::apply, pools.queued());
                jdks.thenApplyAsync(sightings.stage("JDK"), pools.queued());
            });
            Users.as("bob", () -> {
                guavas.set("done");
                jdks.complete("done");
            });
        });

        assertThat(seen.values()).hasSize(2).containsOnly(carrying.carried("bob"));
    }

    @Test
    void tasksOfSeveralUsersAndOfNobodyDoNotMix() {
        var seen = onBoth((pools, sightings) -> {
            Users.as("ann", () -> pools.queued().execute(sightings.command("ann")));
            pools.queued().execute(sightings.command("nobody"));
            Users.as("bob", () -> pools.queued().execute(sightings.command("bob")));
        });

        assertThat(seen)
                .isEqualTo(
                        Map.of("ann", carrying.carried("ann"), "nobody", Seen.NOTHING, "bob", carrying.carried("bob")));
    }

    @Test
    void underCallerRunsTheCallerLosesOnlyWhatADecoratorClearsOfItsOwn() {
        var seen = onBoth((pools, sightings) -> Users.as("ann", () -> {
            pools.callerRuns().execute(sightings.command("task"));
            sightings.record("caller");
        }));

        Seen ann = Seen.all("ann");
        assertThat(seen)
                .isEqualTo(Map.of(
                        "task", ann, "caller", carrying == Carrying.CLEARING_DECORATOR ? ann.withoutTenant() : ann));
    }

    private Map<String, Seen> onBoth(BiConsumer<Pools, Sightings> scenario) {
        var onSpring = new Sightings();
        var onWeir = new Sightings();
        Pools.onSpring(carrying, pools -> pools.inOneBatch(() -> scenario.accept(pools, onSpring)));
        Pools.onWeir(carrying, pools -> pools.inOneBatch(() -> scenario.accept(pools, onWeir)));

        assertThat(onWeir.all()).isEqualTo(onSpring.all());
        return onWeir.all();
    }
}
