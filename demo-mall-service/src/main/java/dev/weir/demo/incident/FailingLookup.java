package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import dev.weir.demo.incident.Plan.Step;
import dev.weir.demo.network.Network;
import dev.weir.demo.network.Remote;
import java.util.List;
import java.util.Map;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** An optional lookup fails, and then an essential one. */
@Component
@Order(5)
record FailingLookup(Shoppers shoppers, Network network) implements Incident {

    @Override
    public Description description() {
        return new Description(
                "failing-lookup",
                "Failing lookup",
                "The image service goes down. When it comes back, the description service goes down.",
                "A page can do without images, but not without its description. Either way the pool names the "
                        + "lookup that fails. Open a product to see what a shopper gets.");
    }

    @Override
    public ManagedExecutor pool() {
        return shoppers.pool();
    }

    @Override
    public Plan plan() {
        Clients clients = shoppers.clients();
        Map<Clients, Integer> rates = Map.of(clients, 20);
        List<Step> steps = List.of(
                new Step("Calm", 3, rates),
                new Step("Images fail", 7, rates, () -> failOnly(Remote.IMAGES)),
                new Step("Descriptions fail", 7, rates, () -> failOnly(Remote.DESCRIPTION)),
                new Step("Recovered", 3, rates, this::restore));
        return new Plan(List.of(clients), steps, shoppers.charts(clients), this::restore);
    }

    private void failOnly(Remote remote) {
        restore();
        network.injectFailure(remote);
    }

    private void restore() {
        network.clearInjected(Remote.IMAGES);
        network.clearInjected(Remote.DESCRIPTION);
    }
}
