package dev.weir.autoconfigure.notifications;

import dev.weir.autoconfigure.properties.Spelling;
import java.util.List;
import java.util.Locale;

/**
 * What a property's name says.
 *
 * @param key one of {@link #KEYS}
 * @param part a header's name, an index in a list, or else empty
 */
record ChannelKey(String channel, String key, String part) {

    static final List<String> KEYS =
            List.of("type", "url", "secret", "headers", "pools", "kinds", "dashboard", "enabled");

    private static final List<String> LISTS = List.of("pools", "kinds");
    private static final List<String> CREDENTIALS = List.of("url", "secret", "headers");

    /** @throws InvalidChannelException if the name is no key of a channel */
    static ChannelKey of(ChannelProperty property) {
        List<String> words = wordsAfterHeading(property);
        int at = property.isVariable() ? keyIndexInVariable(words) : 1;
        String key = Spelling.find(KEYS, at >= 1 && at < words.size() ? words.get(at) : "")
                .orElseThrow(() -> unknown(property));
        String part = String.join(property.isVariable() ? "-" : ".", words.subList(at + 1, words.size()));
        if (!part.isEmpty() && !key.equals("headers") && !(LISTS.contains(key) && part.matches("\\d{1,9}"))) {
            throw unknown(property);
        }
        return new ChannelKey(channel(property, words.subList(0, at)), key, part);
    }

    static List<String> wordsAfterHeading(ChannelProperty property) {
        List<String> words = property.words();
        if (!words.get(0).matches("(?i)\\W*weir") || !Spelling.same(words.get(1), "notifications")) {
            throw property.refuse("unknown key; a channel belongs under weir.notifications.<name>");
        }
        return words.subList(2, words.size());
    }

    /** A mistyped key may hold anything. */
    static boolean mayHoldCredential(ChannelProperty property) {
        try {
            return CREDENTIALS.contains(of(property).key());
        } catch (InvalidChannelException e) {
            return true;
        }
    }

    /** Both a channel's name and a header's may have several words. */
    private static int keyIndexInVariable(List<String> words) {
        for (int at = 1; at < words.size(); at++) {
            if (Spelling.same(words.get(at), "headers")) {
                return at;
            }
        }
        int last = words.size() - 1;
        return last >= 0 && words.get(last).matches("\\d+") ? last - 1 : last;
    }

    private static String channel(ChannelProperty property, List<String> words) {
        String name = String.join("-", words);
        if (property.name().matches("(?s)[^\\[]*(?i:notifications)\\[0].*")) {
            throw property.refuse("weir.notifications is no list: give each channel a name");
        }
        if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_\\h-]{0,99}")) {
            throw property.refuse(
                    "a channel's name is a letter or digit, then up to 99 of those, hyphens and underscores");
        }
        return property.isVariable() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private static InvalidChannelException unknown(ChannelProperty property) {
        return property.refuse("unknown key; weir.notifications.<name> takes " + KEYS);
    }
}
