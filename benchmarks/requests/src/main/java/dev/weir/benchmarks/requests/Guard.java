package dev.weir.benchmarks.requests;

import java.util.List;

/** What stands before the controller. The server's arguments are all that differs. */
enum Guard {
    NONE("none", "--weir.enabled=false"),
    BULKHEAD("one bulkhead of the right size", "--weir.enabled=false", "--bulkhead=shared"),
    BULKHEADS("a bulkhead of half that for each tenant", "--weir.enabled=false", "--bulkhead=tenant"),
    WEIR(
            "Weir",
            "--weir.pools.api.requests=/api/**",
            "--weir.pools.api.max-size=" + 10 * Database.CONNECTIONS,
            "--weir.pools.api.adaptive=true",
            "--weir.pools.api.fair-by=user",
            "--weir.pools.api.deadline=500ms",
            // The warm-up has a pool of its own, so that the measured one starts cold.
            "--weir.pools.warm-up.requests=/warm-up",
            "--weir.pools.warm-up.max-size=6",
            "--weir.pools.warm-up.queue-capacity=6",
            "--weir.pools.warm-up.fair-by=user"),
    WEIR_FIXED("Weir, with only max-size", "--weir.pools.api.requests=/api/**", "--weir.pools.api.max-size=120");

    final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> arguments;

    Guard(String title, String... arguments) {
        this.title = title;
        this.arguments = List.of(arguments);
    }
}
