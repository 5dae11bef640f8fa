package dev.weir.benchmarks.overload;

import java.util.Locale;

/** One way to serve the page, with one queue capacity. Written as {@code weir:200} or {@code spring:50}. */
record Contender(Pool pool, int queueCapacity) {

    enum Pool {
        /** The demo as it is. */
        WEIR("Weir", "/products"),
        SPRING("ThreadPoolTaskExecutor", "/spring");

        final String title;
        final String path;

        Pool(String title, String path) {
            this.title = title;
            this.path = path;
        }
    }

    static Contender parse(String text) {
        if (!text.matches("(?i)(weir|spring):\\d{1,7}")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not weir or spring with a queue capacity, as in weir:200");
        }
        int colon = text.indexOf(':');
        return new Contender(
                Pool.valueOf(text.substring(0, colon).toUpperCase(Locale.ROOT)),
                Integer.parseInt(text.substring(colon + 1)));
    }

    String title() {
        return String.format(Locale.ROOT, "%s, queue %,d", pool.title, queueCapacity);
    }

    @Override
    public String toString() {
        return pool.name().toLowerCase(Locale.ROOT) + ":" + queueCapacity;
    }
}
