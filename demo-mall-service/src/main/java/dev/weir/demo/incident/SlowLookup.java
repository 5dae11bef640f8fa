package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import dev.weir.demo.incident.Plan.Step;
import dev.weir.demo.network.Network;
import dev.weir.demo.network.Remote;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** An optional lookup that takes longer than the page's deadline and the pool's {@code run-timeout}. */
@Component
@Order(4)
record SlowLookup(Shoppers shoppers, Network network) implements Incident {

    @Override
    public Description description() {
        return new Description(
                "slow-lookup",
                "Slow lookup",
                "The promotion service takes 5 seconds to answer, instead of 20 ms.",
                "Pages still arrive by their deadline, without the promotion. The pool takes each thread back after a "
                        + "second, so it never runs out. Open a product to see the late lookup.");
    }

    @Override
    public ManagedExecutor pool() {
        return shoppers.pool();
    }

    @Override
    public Plan plan() {
        Clients clients = shoppers.clients();
        Map<Clients, Integer> rates = Map.of(clients, 20);
        Runnable restore = () -> network.clearInjected(Remote.PROMOTION);
        List<Step> steps = List.of(
                new Step("Calm", 3, rates),
                new Step(
                        "Promotions are slow",
                        13,
                        rates,
                        () -> network.injectDelay(Remote.PROMOTION, Duration.ofSeconds(5))),
                new Step("Recovered", 4, rates, restore));
        return new Plan(List.of(clients), steps, shoppers.charts(clients), restore);
    }
}
