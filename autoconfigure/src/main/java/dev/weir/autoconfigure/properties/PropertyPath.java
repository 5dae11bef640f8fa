package dev.weir.autoconfigure.properties;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * Finds the key that a property's name means. Boot's relaxed binding does not: it drops letters that are not ASCII, and
 * takes every underscore in {@code WEIR_POOLS_PRODUCT_DETAIL_MAX_SIZE} for a level.
 *
 * @param pool the pool's name as typed, if the key is a pool's
 * @param rest what follows that name, or else {@code weir}, as Boot spells it: {@code .max-size}
 */
record PropertyPath(@Nullable String pool, String rest) {

    /** Boot leaves a byte order mark at the head of a properties file's first name. */
    private static final Pattern OURS = Pattern.compile("(?i)[^\\w.]*weir\\h*([._\\[].*)?");

    private static final Pattern MISPLACED = Pattern.compile(
            "(?i)((spring|server|management|logging)\\.(.+\\.)?weir\\.(pools\\.[^.]+|defaults)|pools\\.[^.]+)\\.([^.]+)");
    private static final Pattern WORD = Pattern.compile("(?<=\\[)[^]]*(?=])|[^.\\[\\]]+");
    private static final Pattern POOL_NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_\\h-]{0,99}");
    private static final Key ROOT = new Key("weir", ResolvableType.forClass(WeirProperties.class));

    static boolean mayBeOurs(String name) {
        return OURS.matcher(name).matches() || MISPLACED.matcher(name).matches();
    }

    /**
     * The path, or nothing for an empty heading or someone else's property.
     *
     * @throws IllegalArgumentException if the property is meant for Weir and is no key
     */
    static Optional<PropertyPath> of(Property property) {
        if (!OURS.matcher(property.name()).matches()) {
            refuseIfMisplaced(property);
            return Optional.empty();
        }
        boolean variable = property.isVariable();
        List<String> words = (variable
                        ? Stream.of(property.name().toLowerCase(Locale.ROOT).split("_+"))
                        : WORD.matcher(property.name()).results().map(MatchResult::group))
                .skip(1)
                .map(String::strip)
                .toList();
        if (property.name().matches("(?i).*pools\\[0].*")) {
            throw refusal("weir.pools is a map, not a list; write each pool as 'name:', with no dash");
        }
        List<Key> keys = find(ROOT, words, variable);
        if (keys.isEmpty()) {
            if (variable && !isNearMiss(words)) {
                return Optional.empty();
            }
            throw unknown(words, variable);
        }
        boolean inPool = keys.size() > 2 && keys.get(1).name().equals("pools");
        String pool = inPool ? checked(keys.get(2).name()) : null;
        if (keys.get(keys.size() - 1).isHeading()) {
            if (property.text().isBlank()) {
                return Optional.ofNullable(pool).map(declared -> new PropertyPath(declared, ""));
            }
            throw refusal(
                    pool == null || keys.size() > 3
                            ? "this is a heading and takes no value; put keys under it"
                            : Spelling.quote(pool)
                                    + " stands where a pool's name belongs, but has a value; indent keys under the name of their pool");
        }
        var rest = new StringBuilder();
        for (int i = inPool ? 3 : 1; i < keys.size(); i++) {
            rest.append((keys.get(i - 1).type().toClass().isRecord() ? ".%s" : "[%s]")
                    .formatted(keys.get(i).name()));
        }
        return Optional.of(new PropertyPath(pool, rest.toString()));
    }

    /** The keys from {@code parent} down to where the words lead, or none. A name in a map is as short as it can be. */
    private static List<Key> find(Key parent, List<String> words, boolean variable) {
        if (words.isEmpty()) {
            return variable && parent.isHeading() ? List.of() : List.of(parent);
        }
        Class<?> type = parent.type().toClass();
        for (int end = 1; end <= words.size(); end++) {
            String name = String.join("-", words.subList(0, end));
            Key child = null;
            if (type.isRecord()) {
                child = Keys.in(type, name).orElse(null);
            } else if (type == Map.class && (variable || end == 1)) {
                child = new Key(name, parent.type().getGeneric(1));
            } else if (type == List.class && name.matches("\\d+")) {
                child = new Key(name, parent.type().getGeneric(0));
            }
            List<Key> below = child == null ? List.of() : find(child, tail(words, end), variable);
            if (!below.isEmpty()) {
                return Stream.concat(Stream.of(parent), below.stream()).toList();
            }
        }
        return List.of();
    }

    private static String checked(String pool) {
        if (Keys.in(WeirProperties.class, pool)
                .map(Key::name)
                .filter(key -> key.equals("defaults") || Keys.AT_ROOT.contains(key))
                .isPresent()) {
            throw refusal(
                    Spelling.quote(pool) + " cannot name a pool; move it out of weir.pools, to directly under weir");
        }
        if (!POOL_NAME.matcher(pool).matches()) {
            throw refusal(Spelling.quote(pool)
                    + " cannot name a pool; use up to 100 letters, digits, hyphens and underscores,"
                    + " and begin with a letter or digit");
        }
        return pool;
    }

    /** Kubernetes makes variables such as {@code WEIR_DEMO_PORT} for each service, so only near misses are refused. */
    private static boolean isNearMiss(List<String> words) {
        return words.indexOf("pools") == 0
                || (words.indexOf("defaults") == 0 && words.size() > 1)
                || keyStart(words, 0, Keys::isPoolKey).isPresent()
                || Spelling.nearest(String.join("-", words), Keys.AT_ROOT).isPresent();
    }

    private static IllegalArgumentException unknown(List<String> words, boolean variable) {
        String separator = variable ? "-" : ".";
        String section = Spelling.fold(words.get(0));
        int last = words.size() - 1;
        if (section.equals("defaults")) {
            return Keys.unknown(String.join(separator, tail(words, 1)), Keys.IN_POOL);
        }
        if (section.equals("pools") && last > 1) {
            if (!variable && Keys.isPoolKey(words.get(last))) {
                return refusal(
                        Spelling.quote(String.join(".", words.subList(1, last)))
                                + " cannot name a pool; use a hyphen for the dot, or indent each pool directly under weir.pools");
            }
            int start = variable
                    ? keyStart(
                                    words,
                                    2,
                                    key -> Keys.likelyMeant(key, Keys.IN_POOL).isPresent())
                            .orElse(2)
                    : 2;
            return refusal("Pool '" + checked(String.join("-", words.subList(1, start))) + "': "
                    + Keys.unknown(String.join(separator, tail(words, start)), Keys.IN_POOL)
                            .getMessage());
        }
        String typed = String.join(separator, words);
        if (!variable && Keys.isPoolKey(words.get(last))) {
            String owner = last == 0 ? "defaults" : words.get(last - 1);
            String meant = Spelling.nearest(owner, List.of("defaults")).orElse("pools." + owner);
            return refusal("unknown key " + Spelling.quote(typed) + "; did you mean weir." + meant + "."
                    + words.get(last) + "?");
        }
        return Keys.unknown(
                typed,
                Stream.concat(Keys.AT_ROOT.stream(), Stream.of("pools", "defaults"))
                        .toList());
    }

    /** A block of ours that has slipped under another heading, or out from under its own. */
    private static void refuseIfMisplaced(Property property) {
        Matcher name = MISPLACED.matcher(property.name());
        if (name.matches() && Keys.isPoolKey(name.group(5))) {
            if (name.group(2) != null) {
                throw refusal("'weir' is indented under '" + name.group(2) + "'; move it to the top level");
            }
            if (property.source().containsProperty("weir")) {
                throw refusal("'pools' is not under 'weir'; indent it");
            }
        }
    }

    /** Where the longest run of final words that passes the test begins. */
    private static Optional<Integer> keyStart(List<String> words, int earliest, Predicate<String> test) {
        return IntStream.range(earliest, words.size())
                .boxed()
                .filter(start -> test.test(String.join("-", tail(words, start))))
                .findFirst();
    }

    private static List<String> tail(List<String> words, int start) {
        return words.subList(start, words.size());
    }

    private static IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException(problem);
    }
}
