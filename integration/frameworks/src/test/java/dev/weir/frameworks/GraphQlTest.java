package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.springframework.graphql.ExecutionGraphQlService;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.SchemaMapping;
import org.springframework.graphql.support.DefaultExecutionGraphQlRequest;
import org.springframework.stereotype.Controller;

class GraphQlTest {

    record Order(int items) {}

    @Controller
    record Orders(Probe probe) {

        /** From JDK 21 on, GraphQL moves such a method to the executor, unless that prefers short tasks. */
        @QueryMapping
        String shop() {
            return probe.note("shop on " + Thread.currentThread().getName());
        }

        @QueryMapping
        List<Order> orders() {
            return List.of(new Order(1), new Order(2));
        }

        @SchemaMapping
        Callable<Integer> price(Order order) {
            return () -> probe.note(order.items() * 10);
        }
    }

    @Test
    void onlyCallablesRunOnBootsExecutor() throws Exception {
        Observed seen = new Comparison(Orders.class)
                .autoConfigure("GraphQlAuto")
                .move("applicationTaskExecutor", TASK_EXECUTOR, 2)
                .assertSame((context, probe) -> probe.note(context.getBean(ExecutionGraphQlService.class)
                        .execute(new DefaultExecutionGraphQlRequest(
                                "{ shop orders { price } }", null, null, null, "1", null))
                        .block(Duration.ofSeconds(60))
                        .toMap()));

        assertThat(seen.results()).contains("{data={shop=shop on main, orders=[{price=10}, {price=20}]}}");
        assertThat(seen.threads()).containsOnly("main", "applicationTaskExecutor");
    }
}
