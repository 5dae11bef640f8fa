package dev.weir.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.browser.Browser;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The texts of a table's cells. The first row has the headings, and each other row is known by its first cell. */
record Table(List<List<String>> rows) {

    /** Waits until the element's table passes the check, and returns it. All its cells are read at one moment. */
    static Table seen(Browser browser, String selector, Consumer<Table> check) {
        var seen = new AtomicReference<Table>();
        await().atMost(Browser.TIMEOUT).untilAsserted(() -> {
            seen.set(read(browser, selector));
            check.accept(seen.get());
        });
        return seen.get();
    }

    @SuppressWarnings("unchecked")
    private static Table read(Browser browser, String selector) {
        return new Table((List<List<String>>) browser.script("""
                return [...document.querySelectorAll(arguments[0] + ' tr')]
                    .map(row => [...row.cells].map(cell => cell.innerText))
                """, selector));
    }

    /** The cells that follow the first. */
    List<String> row(String heading) {
        return rows.stream()
                .filter(row -> row.get(0).equals(heading))
                .map(row -> row.subList(1, row.size()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No row '" + heading + "' in " + rows));
    }

    String cell(String heading, String column) {
        List<String> row = row(heading);
        assertThat(row).hasSize(rows.get(0).size() - 1);
        return row.get(rows.get(0).indexOf(column) - 1);
    }

    double number(String heading, String column) {
        String text = cell(heading, column);
        assertThat(text).matches("[\\d,.]+");
        return Double.parseDouble(text.replace(",", ""));
    }

    double millis(String heading, String column) {
        String text = cell(heading, column);
        assertThat(text).matches("[\\d.]+ ms");
        return Double.parseDouble(text.replace(" ms", ""));
    }
}
