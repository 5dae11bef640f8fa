package dev.weir.demo.product;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** When, and on which thread, each lookup of one page ran. Times are milliseconds since the request. */
final class Timeline {

    private final long origin = System.nanoTime();
    private final Map<String, Span> spans = new ConcurrentHashMap<>();

    <A, B> Function<A, B> timed(String name, Function<A, B> lookup) {
        return input -> {
            String thread = Thread.currentThread().getName();
            long start = elapsed();
            spans.put(name, new Span(name, thread, start, start, false));
            B result = lookup.apply(input);
            spans.put(name, new Span(name, thread, start, elapsed(), true));
            return result;
        };
    }

    long elapsed() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - origin);
    }

    /** The lookups that have started, earliest first. */
    List<Span> spans() {
        return spans.values().stream()
                .sorted(Comparator.comparingLong(Span::start).thenComparing(Span::name))
                .toList();
    }

    /** One lookup. It has an end only if it has answered. */
    record Span(String name, String thread, long start, long end, boolean answered) {}
}
