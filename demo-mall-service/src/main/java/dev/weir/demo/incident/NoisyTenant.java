package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import dev.weir.demo.incident.Plan.Chart;
import dev.weir.demo.incident.Plan.Line;
import dev.weir.demo.incident.Plan.Step;
import dev.weir.demo.incident.Plan.Tone;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** One tenant floods a controller that others use, first without {@code fair-by} and then with it. */
@Component
@Order(1)
record NoisyTenant(@Qualifier("reports") ManagedExecutor pool, Tenants tenants) implements Incident {

    @Override
    public Description description() {
        return new Description(
                "noisy-tenant",
                "Noisy tenant",
                "Three tenants ask a plain blocking controller for short reports over HTTP. A fourth floods it with long exports.",
                "With one queue for all, the quiet tenants wait and are refused. A second after fair-by: mdc:tenant "
                        + "is set, they are about as fast as before, and only the noisy tenant is refused, with a 429.");
    }

    @Override
    public Plan plan() {
        Clients quiet = tenants.quiet("Quiet tenants");
        Clients noisy = tenants.clients("Noisy tenant", "export", List.of("noisy"));
        FairSharing sharing = new FairSharing(pool);
        // The exports alone would need 30 permits, and the pool has 12.
        Map<Clients, Integer> flood = Map.of(quiet, 60, noisy, 100);
        List<Step> steps = List.of(
                new Step("Calm", 3, Map.of(quiet, 60)),
                new Step("Flood, fair sharing off", 8, flood, sharing::switchOff),
                new Step("Flood, fair sharing on", 9, flood, sharing::switchOn));
        List<Chart> charts = List.of(
                new Chart(
                        "Median response time, ms",
                        new Line(quiet.label(), Tone.MAIN, quiet::medianMillis),
                        new Line(noisy.label(), Tone.WARNING, noisy::medianMillis)),
                new Chart(
                        "Refused, a second",
                        new Line(quiet.label(), Tone.MAIN, () -> quiet.perSecond(Result.REFUSED)),
                        new Line(noisy.label(), Tone.WARNING, () -> noisy.perSecond(Result.REFUSED))));
        return new Plan(List.of(quiet, noisy), steps, charts, sharing::restore);
    }
}
