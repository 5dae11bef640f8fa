package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Keys.DEFAULTS;
import static dev.weir.autoconfigure.properties.Keys.POOLS;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the levels in an environment variable's name, where one separator serves both words and levels. */
final class VariableName {

    private static final String PREFIX = "weir_";

    private VariableName() {}

    static boolean isVariable(Property property) {
        return property.name().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    /**
     * {@code WEIR_POOLS_PRODUCT_DETAIL_MAX_SIZE} as {@code [pools, product-detail, max-size]}, or nothing for someone
     * else's variable.
     */
    static Optional<List<String>> toPath(String name) {
        List<String> words =
                Stream.of(name.toLowerCase(Locale.ROOT).split("_+")).skip(1).toList();
        if (words.size() > 1 && words.get(0).equals(DEFAULTS)) {
            return Optional.of(List.of(DEFAULTS, tail(words, 1)));
        }
        if (words.size() > 2 && words.get(0).equals(POOLS)) {
            int keyStart = tailStart(words, 2, Keys::isPoolKey)
                    .or(() -> tailStart(words, 2, VariableName::resemblesPoolKey))
                    .orElse(2);
            return Optional.of(List.of(POOLS, String.join("-", words.subList(1, keyStart)), tail(words, keyStart)));
        }
        // Kubernetes makes variables such as WEIR_DEMO_PORT for each service, so only near misses are ours to refuse.
        String typed = tail(words, 0);
        boolean meantForUs = words.indexOf(POOLS) == 0
                || tailStart(words, 0, Keys::isPoolKey).isPresent()
                || Spelling.nearest(typed, Keys.AT_ROOT).isPresent();
        return meantForUs ? Optional.of(List.of(typed)) : Optional.empty();
    }

    private static boolean resemblesPoolKey(String text) {
        return Keys.likelyMeant(text, Keys.IN_POOL).isPresent();
    }

    /** Where the longest run of final words that passes the test begins. */
    private static Optional<Integer> tailStart(List<String> words, int earliest, Predicate<String> test) {
        return Stream.iterate(earliest, start -> start < words.size(), start -> start + 1)
                .filter(start -> test.test(tail(words, start)))
                .findFirst();
    }

    private static String tail(List<String> words, int start) {
        return String.join("-", words.subList(start, words.size()));
    }
}
