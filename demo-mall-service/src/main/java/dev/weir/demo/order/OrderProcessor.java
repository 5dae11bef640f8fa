package dev.weir.demo.order;

import dev.weir.ManagedExecutor;
import dev.weir.demo.network.Network;
import dev.weir.demo.network.Remote;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;

/**
 * Processes saved orders in the background. A task names a customer, not an order, and reads what is left to do from
 * the table. So a lost task loses no order, a repeated task repeats nothing, and no order overtakes one that failed.
 */
@Service
class OrderProcessor {

    private final ManagedExecutor pool;
    private final Orders orders;
    private final Network network;

    OrderProcessor(@Qualifier("order-processing") ManagedExecutor pool, Orders orders, Network network) {
        this.pool = pool.named("process-orders");
        this.orders = orders;
        this.network = network;
    }

    /** Returns false if the pool is full, which leaves the customer's orders to the next retry. */
    boolean processLater(String customer) {
        try {
            pool.serial(customer).execute(() -> process(customer));
            return true;
        } catch (RejectedExecutionException full) {
            return false;
        }
    }

    /** Picks up what a rejection, a failure or a restart left unfinished. */
    @Scheduled(scheduler = "order-retry", fixedDelayString = "${mall.order-retry-interval}")
    void retryUnfinished() {
        for (String customer : orders.waitingCustomers()) {
            if (!processLater(customer)) {
                return;
            }
        }
    }

    /** Needs no catch: the pool logs and counts a failure. */
    private void process(String customer) {
        for (Order order : orders.unfinished(customer)) {
            network.roundTrip(Remote.WAREHOUSE);
            orders.finish(order);
        }
    }
}
