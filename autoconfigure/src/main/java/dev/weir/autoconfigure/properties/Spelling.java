package dev.weir.autoconfigure.properties;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Compares words without regard to letter case or separators. */
final class Spelling {

    private static final Pattern WORD_BREAK = Pattern.compile("[-_\\h]+|(?<=[\\p{Ll}\\d])(?=\\p{Lu})");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final int LONGEST_QUOTE = 80;

    private Spelling() {}

    /** What {@code core-size}, {@code coreSize} and {@code CORE_SIZE} have in common. */
    static String fold(String word) {
        var folded = new StringBuilder(word.length());
        for (int i = 0; i < word.length(); i++) {
            char letter = word.charAt(i);
            if ("-_.".indexOf(letter) < 0 && !Character.isWhitespace(letter) && !Character.isSpaceChar(letter)) {
                folded.append(Character.toLowerCase(letter));
            }
        }
        return folded.toString();
    }

    static boolean same(String one, String other) {
        return fold(one).equals(fold(other));
    }

    /** {@code productDetail} and {@code PRODUCT_DETAIL} as {@code product-detail}. */
    static String hyphenated(String word) {
        return WORD_BREAK.matcher(word).replaceAll("-").toLowerCase(Locale.ROOT);
    }

    /** The candidate that {@code word} is most likely a slip for, if any is close. */
    static Optional<String> nearest(String word, Collection<String> candidates) {
        String folded = fold(word);
        return candidates.stream()
                .filter(candidate -> folded.length() <= 2 * candidate.length())
                .filter(candidate -> distance(folded, fold(candidate)) <= Math.max(2, folded.length() / 3))
                .min(Comparator.comparingInt(candidate -> distance(folded, fold(candidate))));
    }

    /** Someone's text, made fit for one line of a message. */
    static String quote(String text) {
        String clipped = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return "'" + UNPRINTABLE.matcher(clipped).replaceAll("?") + "'";
    }

    /** The number of letters to add, drop or replace. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] next = new int[row.length];
            next[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replace = row[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                next[j + 1] = Math.min(replace, Math.min(next[j], row[j + 1]) + 1);
            }
            row = next;
        }
        return row[to.length()];
    }
}
