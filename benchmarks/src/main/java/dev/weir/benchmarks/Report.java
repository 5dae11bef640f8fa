package dev.weir.benchmarks;

import dev.weir.benchmarks.loads.Pool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/** A table's scores as Markdown. A cell without a score is NaN, and so is everything that is computed from it. */
final class Report {

    private record Cell(Load load, Pool pool) {}

    private final Table table;
    private final Map<Cell, ListStatistics> scores = new HashMap<>();

    Report(Table table) {
        this.table = table;
    }

    void add(Load load, Pool pool, double score) {
        scores(load, pool).addValue(score);
    }

    String markdown() {
        List<String> header =
                cells("load", Pool::label, kind -> "vs " + kind.name().toLowerCase(Locale.ROOT));
        List<List<String>> rows = new ArrayList<>(List.of(header, cells("---", pool -> "---:", kind -> "---:")));
        for (Load load : table.loads()) {
            rows.add(cells(load.name(), pool -> score(scores(load, pool)), kind -> times(ratio(load, kind))));
        }
        if (table.loads().size() > 1 && !peerKinds().isEmpty()) {
            rows.add(cells("geometric mean", pool -> "", kind -> times(geometricMean(kind))));
            rows.add(cells("median", pool -> "", kind -> times(median(kind))));
        }
        var text = new StringBuilder("### " + table.title());
        text.append(table.measure().higherIsBetter() ? " (higher is better)\n\n" : " (lower is better)\n\n");
        rows.forEach(row -> text.append("| ").append(String.join(" | ", row)).append(" |\n"));
        return text.toString();
    }

    private List<String> cells(String first, Function<Pool, String> score, Function<Pool.Kind, String> ratio) {
        List<String> cells = new ArrayList<>(Collections.singleton(first));
        table.pools().stream().map(score).forEach(cells::add);
        peerKinds().stream().map(ratio).forEach(cells::add);
        return cells;
    }

    /** None if Weir was filtered out, which leaves nothing to compare. */
    private Stream<Pool> peers() {
        return table.pools().get(0).kind() == Pool.Kind.WEIR
                ? table.pools().stream().skip(1)
                : Stream.empty();
    }

    private List<Pool.Kind> peerKinds() {
        return peers().map(Pool::kind).distinct().toList();
    }

    private double ratio(Load load, Pool.Kind kind) {
        DoubleStream peers = peers().filter(pool -> pool.kind() == kind).mapToDouble(pool -> mean(load, pool));
        double best = (table.measure().higherIsBetter() ? peers.max() : peers.min()).orElseThrow();
        return mean(load, table.pools().get(0)) / best;
    }

    private double geometricMean(Pool.Kind kind) {
        return Math.exp(table.loads().stream()
                .mapToDouble(load -> Math.log(ratio(load, kind)))
                .average()
                .orElseThrow());
    }

    /** No one load can carry it. */
    private double median(Pool.Kind kind) {
        double[] ratios = table.loads().stream()
                .mapToDouble(load -> ratio(load, kind))
                .sorted()
                .toArray();
        return Double.isNaN(ratios[ratios.length - 1])
                ? Double.NaN
                : (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
    }

    private double mean(Load load, Pool pool) {
        return scores(load, pool).getMean();
    }

    private ListStatistics scores(Load load, Pool pool) {
        return scores.computeIfAbsent(new Cell(load, pool), cell -> new ListStatistics());
    }

    private static String score(ListStatistics scores) {
        double mean = scores.getMean();
        if (Double.isNaN(mean)) {
            return "failed";
        }
        String number = String.format(Locale.ROOT, mean >= 100 ? "%,.0f" : mean >= 10 ? "%.1f" : "%.2f", mean);
        double spread = 100 * scores.getStandardDeviation() / Math.abs(mean);
        return Double.isNaN(spread) ? number : String.format(Locale.ROOT, "%s ±%.0f%%", number, spread);
    }

    private static String times(double ratio) {
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "**%.2f**", ratio) : "-";
    }
}
