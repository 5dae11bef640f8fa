package dev.weir.benchmarks.requests;

import dev.weir.benchmarks.requests.Traffic.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Prints a table for each case. Virtual threads need JDK 21.
 *
 * <pre>pg_virtualenv -t ./mvnw -q -Dquick -Prequests -pl benchmarks/requests -am compile -Drequests.args="postgres weir"</pre>
 *
 * <p>The arguments choose among the cases {@code simulated}, {@code postgres} and {@code trivial}; the threads {@code platform} and
 * {@code virtual}; and the guards {@code none}, {@code bulkhead}, {@code bulkheads} and {@code weir}. Where none of a kind is named, all
 * are run. An argument that starts with {@code --} goes to the server.
 */
public final class Comparison {

    private static final List<String> CASES = List.of("simulated", "postgres", "trivial");
    private static final List<String> THREADS = List.of("platform", "virtual");
    private static final List<String> GUARDS = List.of("none", "bulkhead", "bulkheads", "weir");

    private static final int CALM_SECONDS = 5;
    private static final int FLOOD_SECONDS = 30;
    private static final int QUIET_TENANTS = 5;

    /** Of the capacity, for each quiet tenant. */
    private static final double QUIET_LOAD = 0.04;

    private static final int TRIVIAL_WARM_UP_SECONDS = 30;
    private static final int TRIVIAL_ROUNDS = 15;

    private final List<String> arguments;

    private Comparison(List<String> arguments) {
        this.arguments = arguments;
    }

    public static void main(String[] args) throws IOException {
        for (String argument : args) {
            if (!argument.startsWith("--")
                    && Stream.of(CASES, THREADS, GUARDS).noneMatch(kind -> kind.contains(argument))) {
                throw new IllegalArgumentException(argument + " is not among " + CASES + THREADS + GUARDS);
            }
        }
        new Comparison(List.of(args)).run();
    }

    private void run() throws IOException {
        if (chosen(THREADS).contains("virtual") && Runtime.version().feature() < 21) {
            throw new IllegalArgumentException("Virtual threads need JDK 21; set JAVA_HOME, or choose platform");
        }
        for (String name : chosen(CASES)) {
            if (name.equals("trivial")) {
                trivial();
            } else {
                floods(name.equals("postgres"));
            }
        }
    }

    private void floods(boolean postgres) throws IOException {
        int load = postgres ? 10 : 3;
        System.out.printf(
                "%n%s, with one tenant at %d times the capacity of %.0f requests a second%n%n"
                        + "| guard | threads | quiet in time | in the first 5 s | capacity served in time | health in time |%n"
                        + "| --- | --- | --- | --- | --- | --- |%n",
                postgres ? "PostgreSQL" : "Simulated connections", load, Database.CAPACITY);
        for (String threads : chosen(THREADS)) {
            for (String name : chosen(GUARDS)) {
                Guard guard = Guard.valueOf(name.toUpperCase(Locale.ROOT));
                try (Server server = start(guard, threads, postgres)) {
                    List<Result> results = flood(server, load);
                    Predicate<Result> quiet = result -> result.tenant().startsWith("quiet");
                    Predicate<Result> health = result -> result.tenant().equals("health");
                    long served = results.stream()
                            .filter(health.negate())
                            .filter(result -> result.inTime() && result.ended() <= CALM_SECONDS + FLOOD_SECONDS)
                            .count();
                    System.out.printf(
                            "| %s | %s | %.1f%% | %.1f%% | %.1f%% | %.1f%% |%n",
                            guard.title,
                            threads,
                            percentInTime(results, quiet),
                            percentInTime(results, quiet.and(result -> result.sent() < CALM_SECONDS + 5)),
                            100 * served / (Database.CAPACITY * FLOOD_SECONDS),
                            percentInTime(results, health));
                }
            }
        }
    }

    /** The requests that were sent during the flood. */
    private static List<Result> flood(Server server, int load) {
        Traffic.warmUp(server.at("/warm-up"), server.at("/actuator/health"));

        int end = CALM_SECONDS + FLOOD_SECONDS;
        var traffic = new Traffic()
                .add("noisy", server.at("/api/orders"), load * Database.CAPACITY, CALM_SECONDS, end)
                .add("health", server.at("/actuator/health"), 5, 0, end);
        for (int i = 0; i < QUIET_TENANTS; i++) {
            traffic.add("quiet" + i, server.at("/api/orders"), QUIET_LOAD * Database.CAPACITY, 0, end);
        }
        return traffic.send().stream()
                .filter(result -> result.sent() >= CALM_SECONDS)
                .toList();
    }

    private static double percentInTime(List<Result> results, Predicate<Result> which) {
        return results.stream()
                .filter(which)
                .mapToInt(result -> result.inTime() ? 100 : 0)
                .average()
                .orElseThrow();
    }

    /** The two servers take turns, so that a change in the machine's speed affects both. */
    private void trivial() throws IOException {
        System.out.printf("%nA trivial controller%n%n| threads | requests a second with no guard |"
                + " with requests, as a ratio: median (quartiles) |%n| --- | --- | --- |%n");
        for (String threads : chosen(THREADS)) {
            try (Server plain = start(Guard.NONE, threads, false);
                    Server limited = start(Guard.WEIR_FIXED, threads, false)) {
                Stream.of(plain, limited).forEach(server -> rate(server, TRIVIAL_WARM_UP_SECONDS));
                double[] rates = new double[TRIVIAL_ROUNDS];
                double[] ratios = new double[TRIVIAL_ROUNDS];
                for (int i = 0; i < TRIVIAL_ROUNDS; i++) {
                    rates[i] = rate(plain, 1);
                    ratios[i] = rate(limited, 1) / rates[i];
                }
                Arrays.sort(rates);
                Arrays.sort(ratios);
                System.out.printf(
                        "| %s | %.0f | %.3f (%.3f to %.3f) |%n",
                        threads,
                        rates[TRIVIAL_ROUNDS / 2],
                        ratios[TRIVIAL_ROUNDS / 2],
                        ratios[TRIVIAL_ROUNDS / 4],
                        ratios[3 * TRIVIAL_ROUNDS / 4]);
            }
        }
    }

    private static double rate(Server server, int seconds) {
        return Throughput.perSecond(server.at("/api/trivial"), Duration.ofSeconds(seconds));
    }

    private Server start(Guard guard, String threads, boolean postgres) throws IOException {
        List<String> all = new ArrayList<>(guard.arguments);
        all.add("--spring.threads.virtual.enabled=" + threads.equals("virtual"));
        if (postgres) {
            all.add("--postgres=true");
        }
        for (String given : arguments) {
            if (given.startsWith("--")) {
                all.removeIf(own -> own.startsWith(given.split("=", 2)[0] + "="));
                all.add(given);
            }
        }
        return new Server(all);
    }

    private List<String> chosen(List<String> kind) {
        List<String> named = kind.stream().filter(arguments::contains).toList();
        return named.isEmpty() ? kind : named;
    }
}
