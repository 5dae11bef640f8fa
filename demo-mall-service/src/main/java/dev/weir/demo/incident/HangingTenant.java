package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import dev.weir.demo.incident.Plan.Chart;
import dev.weir.demo.incident.Plan.Line;
import dev.weir.demo.incident.Plan.Step;
import dev.weir.demo.incident.Plan.Tone;
import dev.weir.demo.report.Ledgers;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** One tenant's downstream hangs twice, first without {@code fair-by} and then with it. */
@Component
@Order(6)
record HangingTenant(@Qualifier("reports") ManagedExecutor pool, Tenants tenants, Ledgers ledgers) implements Incident {

    private static final String TENANT = "delta";

    @Override
    public Description description() {
        return new Description(
                "hanging-tenant",
                "Hanging tenant",
                "Four tenants ask for reports over HTTP. The service behind one of them, delta, stops answering.",
                "At first, delta's requests take all 12 permits, and nobody is served. With fair-by: mdc:tenant, they "
                        + "get only part of the pool, the others carry on, and the finding names delta.");
    }

    @Override
    public Plan plan() {
        Clients others = tenants.quiet("Other tenants");
        Clients delta = tenants.clients("Tenant delta", "summary", List.of(TENANT));
        Map<Clients, Integer> rates = Map.of(others, 30, delta, 20);
        FairSharing sharing = new FairSharing(pool);
        // Sharing cannot take a permit back from a call that hangs, so the ledger restarts between the two hangs.
        List<Step> steps = List.of(
                new Step("Calm", 3, rates),
                new Step("Hang, fair sharing off", 10, rates, () -> {
                    sharing.switchOff();
                    ledgers.hang(TENANT);
                }),
                new Step("The service restarts", 3, rates, () -> ledgers.restart(TENANT)),
                new Step("Hang, fair sharing on", 10, rates, () -> {
                    sharing.switchOn();
                    ledgers.hang(TENANT);
                }));
        List<Chart> charts = List.of(
                new Chart(
                        "Served, a second",
                        new Line(others.label(), Tone.MAIN, () -> others.perSecond(Result.COMPLETE)),
                        new Line(delta.label(), Tone.WARNING, () -> delta.perSecond(Result.COMPLETE))),
                Chart.ofUse("Permits", pool));
        return new Plan(List.of(others, delta), steps, charts, () -> {
            ledgers.restart(TENANT);
            sharing.restore();
        });
    }
}
