package dev.weir.benchmarks.overload;

import static java.util.Comparator.comparing;

import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.CombinedDomainCategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.StackedBarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.category.DefaultCategoryDataset;

/** One panel for each load, with a bar of complete and degraded pages for each contender. */
final class Chart {

    private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);

    private Chart() {}

    static void draw(List<Result> results, Path png) throws IOException {
        var contenders = new CategoryAxis();
        contenders.setTickLabelFont(TEXT);
        contenders.setMaximumCategoryLabelWidthRatio(0.4f);
        var panels = new CombinedDomainCategoryPlot(contenders);
        panels.setGap(24);
        results.stream().map(Result::load).distinct().sorted().forEach(load -> panels.add(panel(load, results)));
        panels.setOrientation(PlotOrientation.HORIZONTAL);
        panels.setFixedLegendItems(panel(1, results).getLegendItems());

        var chart = new JFreeChart("Pages served, as a percentage of capacity", TEXT.deriveFont(18f), panels, true);
        chart.setBackgroundPaint(Color.WHITE);
        chart.setPadding(new RectangleInsets(8, 8, 8, 16));
        chart.getLegend().setItemFont(TEXT);
        ChartUtils.saveChartAsPNG(png.toFile(), chart, 1200, 460);
    }

    private static CategoryPlot panel(double load, List<Result> results) {
        var pages = new DefaultCategoryDataset();
        results.stream()
                .filter(result -> result.load() == load)
                .sorted(comparing(
                        Result::contender, comparing(Contender::pool).thenComparing(Contender::queueCapacity)))
                .forEach(result -> {
                    pages.addValue(
                            result.complete(),
                            "complete, within the deadline",
                            result.contender().title());
                    pages.addValue(
                            result.degraded(), "degraded", result.contender().title());
                });

        var percent = new NumberAxis(NumberFormat.getInstance(Locale.ROOT).format(load) + " × capacity");
        percent.setRange(
                0,
                Math.max(
                        100,
                        results.stream()
                                .mapToDouble(r -> r.complete() + r.degraded())
                                .max()
                                .orElse(0)));
        percent.setTickUnit(new NumberTickUnit(50));
        percent.setLabelFont(TEXT);

        var bars = new StackedBarRenderer();
        bars.setBarPainter(new StandardBarPainter());
        bars.setShadowVisible(false);
        bars.setSeriesPaint(0, new Color(0x7DB4E6));
        bars.setSeriesPaint(1, new Color(0xF2B56B));
        bars.setDefaultItemLabelGenerator(
                new StandardCategoryItemLabelGenerator("{2}", NumberFormat.getIntegerInstance(Locale.ROOT)));
        bars.setDefaultItemLabelFont(TEXT);
        bars.setSeriesItemLabelsVisible(0, true);

        var panel = new CategoryPlot(pages, null, percent, bars);
        panel.setOutlineVisible(false);
        return panel;
    }
}
