package dev.weir.benchmarks.overload;

import dev.weir.demo.walkthrough.Load;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Runs the comparison. The arguments are {@link Contender}s, whose rows in {@code target/overload.csv} are replaced
 * before the chart is drawn from it. With {@code memory} first, it follows their heap under overload instead.
 */
public final class Comparison {

    private static final List<String> EVERYONE =
            List.of("weir:0", "weir:10", "weir:10000", "spring:40", "spring:10000");
    private static final double[] LOADS = {0.5, 1, 2, 10};
    private static final Duration LENGTH = Duration.ofSeconds(10);
    private static final Duration AFTERMATH = Duration.ofSeconds(2);
    private static final Path OUTPUT = Path.of("target");

    private Comparison() {}

    public static void main(String[] args) throws IOException {
        boolean memory = args.length > 0 && args[0].equals("memory");
        List<String> chosen = Stream.of(args).skip(memory ? 1 : 0).toList();
        List<Contender> contenders = (chosen.isEmpty() ? EVERYONE : chosen)
                .stream().map(Contender::parse).toList();

        try (var shop = new Shop(OUTPUT.resolve("shop.log"))) {
            warmUp(shop, contenders);
            for (Contender contender : contenders) {
                if (memory) {
                    followHeap(shop, contender);
                } else {
                    publish(contender, measure(shop, contender));
                }
            }
        }
    }

    /** Runs both the served and the refused path until they are compiled. */
    private static void warmUp(Shop shop, List<Contender> contenders) {
        Duration each = Duration.ofSeconds(24).dividedBy(2L * contenders.size());
        for (double load : new double[] {2, 10}) {
            for (Contender contender : contenders) {
                try (Load visitors = shop.loadFor(contender)) {
                    visitors.send(load * Shop.CAPACITY, each).join();
                }
            }
        }
    }

    private static List<Result> measure(Shop shop, Contender contender) {
        var results = new ArrayList<Result>();
        System.out.println(Result.HEADER);
        try (Load visitors = shop.loadFor(contender)) {
            for (double load : LOADS) {
                var during = visitors.send(load * Shop.CAPACITY, LENGTH);
                var after = visitors.send(Shop.CAPACITY / 2, AFTERMATH);
                var result = Result.of(contender, load, LENGTH, during.join(), after.join());
                System.out.println(result.toCsv());
                results.add(result);
            }
        }
        return results;
    }

    private static void followHeap(Shop shop, Contender contender) {
        System.out.print(contender + ", MB live after each " + LENGTH.toSeconds() + " s at ten times capacity:");
        try (Load visitors = shop.loadFor(contender)) {
            for (int sample = 0; sample < 9; sample++) {
                var answers = visitors.send(10 * Shop.CAPACITY, LENGTH);
                // Before the answers are in, while the pool is still full.
                System.out.printf(Locale.ROOT, " %.1f", shop.liveMegabytes());
                answers.join();
            }
        }
        System.out.println();
    }

    private static void publish(Contender contender, List<Result> measured) throws IOException {
        Path table = OUTPUT.resolve("overload.csv");
        List<String> earlier = Files.exists(table) ? Files.readAllLines(table) : List.of();
        Stream<Result> others = earlier.stream()
                .skip(1)
                .map(Result::parse)
                .filter(row -> !row.contender().equals(contender));
        List<Result> all = Stream.concat(others, measured.stream()).toList();
        Files.write(
                table,
                Stream.concat(Stream.of(Result.HEADER), all.stream().map(Result::toCsv))
                        .toList());
        Chart.draw(all, OUTPUT.resolve("overload.png"));
    }
}
