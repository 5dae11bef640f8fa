package dev.weir.benchmarks.overload;

import dev.weir.demo.walkthrough.Load.Answer;
import dev.weir.demo.walkthrough.Load.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * What one contender made of one load. Pages are percentages of the capacity, and times are milliseconds.
 *
 * @param load the arrival rate, in multiples of the capacity
 * @param complete whole pages, served within the deadline and while the load lasted
 * @param degraded pages without an optional part, served while the load lasted
 * @param failed the number of requests that got neither a page nor a 503
 * @param recovery how long after the load ended the last request was sent that did not get a normal page
 */
record Result(
        Contender contender,
        double load,
        double complete,
        double degraded,
        long failed,
        double pageP50,
        double pageP99,
        double refusalP99,
        double recovery) {

    static final String HEADER =
            "contender,load,complete_pct,degraded_pct,failed,page_p50_ms,page_p99_ms,refusal_p99_ms,recovery_ms";

    private static final Duration NORMAL = Shop.LONGEST_CHAIN.multipliedBy(2);

    static Result of(Contender contender, double load, Duration length, List<Answer> during, List<Answer> after) {
        Predicate<Answer> whileLoaded =
                answer -> answer.due().plus(answer.latency()).compareTo(length) <= 0;
        Predicate<Answer> degraded = answer -> answer.kind() == Kind.DEGRADED;
        double onePercent = Shop.CAPACITY * millis(length) / 1000 / 100;
        return new Result(
                contender,
                load,
                during.stream()
                                .filter(whileLoaded.and(completeWithin(Shop.DEADLINE)))
                                .count()
                        / onePercent,
                during.stream().filter(whileLoaded.and(degraded)).count() / onePercent,
                during.stream().filter(answer -> answer.kind() == Kind.FAILED).count(),
                percentile(during, Kind.COMPLETE, 0.5),
                percentile(during, Kind.COMPLETE, 0.99),
                percentile(during, Kind.REFUSED, 0.99),
                after.stream()
                        .filter(completeWithin(NORMAL).negate())
                        .mapToDouble(answer -> millis(answer.due()))
                        .max()
                        .orElse(0));
    }

    static Result parse(String line) {
        String[] cells = line.split(",", -1);
        return new Result(
                Contender.parse(cells[0]),
                Double.parseDouble(cells[1]),
                Double.parseDouble(cells[2]),
                Double.parseDouble(cells[3]),
                Long.parseLong(cells[4]),
                Double.parseDouble(cells[5]),
                Double.parseDouble(cells[6]),
                Double.parseDouble(cells[7]),
                Double.parseDouble(cells[8]));
    }

    String toCsv() {
        return String.format(
                Locale.ROOT,
                "%s,%.1f,%.1f,%.1f,%d,%.1f,%.0f,%.0f,%.0f",
                contender,
                load,
                complete,
                degraded,
                failed,
                pageP50,
                pageP99,
                refusalP99,
                recovery);
    }

    private static Predicate<Answer> completeWithin(Duration limit) {
        return answer -> answer.kind() == Kind.COMPLETE && answer.latency().compareTo(limit) <= 0;
    }

    private static double percentile(List<Answer> answers, Kind kind, double share) {
        double[] sorted = answers.stream()
                .filter(answer -> answer.kind() == kind)
                .mapToDouble(answer -> millis(answer.latency()))
                .sorted()
                .toArray();
        return sorted.length == 0 ? Double.NaN : sorted[(int) Math.ceil(share * sorted.length) - 1];
    }

    private static double millis(Duration duration) {
        return duration.toNanos() / 1e6;
    }
}
