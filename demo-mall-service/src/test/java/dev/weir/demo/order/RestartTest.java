package dev.weir.demo.order;

import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.demo.MallApplication;
import dev.weir.demo.order.Order.Status;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class RestartTest {

    @TempDir
    Path data;

    @Test
    void theScheduledPoolFinishesAnOrderFromBeforeTheRestart() {
        long id;
        try (ConfigurableApplicationContext shop = start()) {
            // Once the retry at start-up is over, nothing in this run will see the order.
            ManagedExecutor retryPool = shop.getBean("order-retry", ManagedExecutor.class);
            await().until(() -> retryPool.snapshot().tasks().succeeded() == 1);
            id = shop.getBean(Orders.class).place("ada", 20, 1, null).id();
        }

        try (ConfigurableApplicationContext shop = start()) {
            Orders orders = shop.getBean(Orders.class);
            await().until(() -> orders.find(id).orElseThrow().status() == Status.CONFIRMED);
        }
    }

    private ConfigurableApplicationContext start() {
        return SpringApplication.run(
                MallApplication.class,
                "--spring.main.web-application-type=none",
                "--mall.order-retry-interval=1h",
                "--mall.data-folder=" + data);
    }
}
