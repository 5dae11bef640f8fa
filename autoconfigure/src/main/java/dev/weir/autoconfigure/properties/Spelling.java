package dev.weir.autoconfigure.properties;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Compares words without regard to letter case or separators. Boot's relaxed names drop all letters outside ASCII. */
public final class Spelling {

    private static final Pattern SEPARATOR = Pattern.compile("[-_.\\s\\p{Z}]");

    private Spelling() {}

    /** What {@code core-size}, {@code coreSize} and {@code CORE_SIZE} have in common. */
    public static String fold(String word) {
        return SEPARATOR.matcher(word).replaceAll("").toLowerCase(Locale.ROOT);
    }

    public static boolean same(String one, String other) {
        return fold(one).equals(fold(other));
    }

    public static Optional<String> find(List<String> candidates, String word) {
        return candidates.stream().filter(candidate -> same(candidate, word)).findFirst();
    }

    /** Whether the edit distance is small enough for a typing mistake. */
    static boolean resembles(String typed, String key) {
        String from = fold(typed);
        String to = fold(key);
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] above = row.clone();
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replace = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replace, Math.min(row[j], above[j + 1]) + 1);
            }
        }
        return row[to.length()] <= Math.max(2, from.length() / 3);
    }

    /** {@code productDetail} and {@code PRODUCT_DETAIL} as {@code product-detail}. */
    static String hyphenated(String word) {
        return word.replaceAll("[-_\\h]+|(?<=[\\p{Ll}\\d])(?=\\p{Lu})", "-").toLowerCase(Locale.ROOT);
    }

    /** Someone's text, made fit for one line of a message. */
    public static String printable(String text) {
        return (text.length() > 80 ? text.substring(0, 80) + "..." : text).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }
}
