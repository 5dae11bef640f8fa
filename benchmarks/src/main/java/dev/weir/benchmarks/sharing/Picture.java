package dev.weir.benchmarks.sharing;

import java.util.Map;

/** Two bars for each contender, as SVG: how the quiet groups fare beside a flood, and how busy the threads are. */
final class Picture {

    private static final Map<Contender, String> TITLES = Map.of(
            Contender.WEIR, "Weir, with groups",
            Contender.JDK_SHARED, "One ThreadPoolExecutor",
            Contender.JDK_POOL_EACH, "One for each group",
            Contender.JDK_PRIORITY, "Over a priority queue",
            Contender.BULKHEAD_EACH, "A bulkhead for each");

    private Picture() {}

    static String of(Map<Contender, Trial> trials, int quietGroups) {
        var svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 226" font-family="sans-serif" font-size="14">
                <rect width="860" height="226" fill="white"/>
                <text x="190" y="24" font-weight="bold">Quiet groups' tasks that succeed</text>
                <text x="580" y="24" font-weight="bold">Threads busy</text>
                """);
        int y = 40;
        for (var entry : trials.entrySet()) {
            Trial quiet = entry.getValue().only(0, quietGroups);
            String colour = entry.getKey() == Contender.WEIR ? "#1f6feb" : "#8c959f";
            String p99 = Double.isNaN(quiet.p99Millis()) ? "" : ", p99 %,.0f ms".formatted(quiet.p99Millis());
            svg.append("<text x=\"10\" y=\"%d\">%s</text>\n".formatted(y + 17, TITLES.get(entry.getKey())))
                    .append(bar(190, y, quiet.succeededPercent(), colour, p99))
                    .append(bar(580, y, entry.getValue().busyPercent(), colour, ""));
            y += 36;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(int x, int y, double percent, String colour, String note) {
        long width = Math.round(2 * percent);
        return "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"24\" fill=\"%s\"/><text x=\"%d\" y=\"%d\">%.0f%%%s</text>\n"
                .formatted(x, y, width, colour, x + width + 8, y + 17, percent, note);
    }
}
