package dev.weir.autoconfigure.properties;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.env.PropertySource;

/**
 * The pool and key that a property's name means. Boot cannot tell: it takes every underscore in {@code
 * WEIR_POOLS_PRODUCT_DETAIL_MAX_SIZE} for a level, and does not look for unknown keys among variables.
 *
 * @param pool the pool's name as typed; empty outside {@code weir.pools}
 * @param key what follows that name, or else {@code weir}, as the manual spells it; empty for a pool's name alone
 */
record PropertyPath(Property property, String pool, String key) {

    static final List<String> ROOT_KEYS =
            List.of("enabled", "default-pool", "shutdown-timeout", "endpoint.show-details", "endpoint.mdc-keys");
    static final List<String> POOL_KEYS = Stream.of(WeirProperties.Pool.class.getRecordComponents())
            .map(component -> Spelling.hyphenated(component.getName()))
            .toList();

    /** Boot leaves a byte order mark at the head of a properties file's first name. */
    private static final Pattern OURS = Pattern.compile("(?i)[^\\w.]*weir\\h*([._\\[].*)?");

    private static final Pattern TASK_RULE =
            Pattern.compile("(?i)[^\\w.]*weir\\.(?:defaults|pools[.\\[]+([^.\\]]+)]?)\\.(tasks[.\\[].+)");

    private static final Pattern LIST_ITEM = Pattern.compile("(taskdecorators|expectedexceptions|requests)(\\d+)");

    private static final Pattern MISPLACED = Pattern.compile(
            "(?i)((spring|server|management|logging)\\.(.+\\.)?weir\\.(pools\\.[^.]+|defaults)|pools\\.[^.]+)\\.[^.]+");

    /** The path, or nothing for an empty heading or someone else's property. An unknown key is refused. */
    static Optional<PropertyPath> of(PropertySource<?> source, String name) {
        if (NotificationKeys.includes(name) || ForeignNames.isServiceVariable(source, name)) {
            return Optional.empty();
        }
        if (OURS.matcher(name).matches()) {
            return of(Property.of(source, name));
        }
        if (MISPLACED.matcher(name).matches()
                && poolKey(name.substring(name.lastIndexOf('.'))).isPresent()
                && (name.contains("weir.") || source.containsProperty("weir"))) {
            throw Property.of(source, name).refuse("weir belongs at the top level, with pools indented under it");
        }
        return Optional.empty();
    }

    private static Optional<PropertyPath> of(Property property) {
        Matcher rule = TASK_RULE.matcher(property.name());
        if (rule.matches()) {
            String key = TaskRuleText.canonicalKey(rule.group(2))
                    .orElseThrow(() -> property.refuse("unknown key; tasks.<name> takes priority and max-active"));
            return rule.group(1) == null
                    ? Optional.of(new PropertyPath(property, "", "defaults." + key))
                    : inPool(property, rule.group(1), key);
        }
        boolean variable = property.isVariable();
        String[] parts = variable
                ? property.name().toLowerCase(Locale.ROOT).split("_+")
                : property.name().split("[.\\[\\]]+");
        List<String> words = Stream.of(parts).skip(1).map(String::strip).toList();
        String typed = String.join("-", words);
        boolean inPools = words.size() > 1 && Spelling.same(words.get(0), "pools");
        // The key is the longest run of final words that spells one.
        for (int start = inPools ? 2 : 0; start < words.size(); start++) {
            Optional<String> key = poolKey(String.join("-", words.subList(start, words.size())));
            if (key.isPresent() && inPools) {
                return inPool(property, String.join(variable ? "-" : ".", words.subList(1, start)), key.get());
            } else if (key.isPresent() && start == 1 && Spelling.same(words.get(0), "defaults")) {
                return Optional.of(new PropertyPath(property, "", "defaults." + key.get()));
            } else if (key.isPresent() && !ForeignNames.isCoincidence(property, words, key.get())) {
                throw property.refuse("a pool's key belongs under weir.pools.<name> or weir.defaults");
            }
        }
        boolean heading = !variable && property.text().isBlank();
        if (heading && inPools && words.size() == 2) {
            return inPool(property, words.get(1), "");
        }
        Optional<String> key = Spelling.fold(typed).matches("endpointmdckeys\\d+")
                ? Optional.of(Spelling.fold(typed).replace("endpointmdckeys", "endpoint.mdc-keys[") + "]")
                : Spelling.find(ROOT_KEYS, typed);
        boolean ignored = ForeignNames.isUnrelated(property, words)
                || (heading && Spelling.fold(typed).matches("|pools|defaults|endpoint"));
        if (key.isEmpty() && !ignored) {
            throw property.refuse("unknown key; weir takes " + ROOT_KEYS
                    + ", and weir.pools.<name> and weir.defaults take " + POOL_KEYS);
        }
        return key.map(found -> new PropertyPath(property, "", found));
    }

    private static Optional<PropertyPath> inPool(Property property, String pool, String key) {
        if ((pool.equals("0") && property.name().contains("[0]")) || Spelling.same(pool, "defaults")) {
            throw property.refuse(
                    "weir.pools takes only names of pools: it is no list, and defaults belongs beside it");
        }
        if (!pool.matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_\\h-]{0,99}")) {
            throw property.refusePool(
                    pool,
                    "Pool '" + Spelling.printable(pool)
                            + "': a pool's name is a letter or digit, then up to 99 of those, hyphens and underscores");
        }
        return Optional.of(new PropertyPath(property, pool, key));
    }

    private static Optional<String> poolKey(String text) {
        Matcher item = LIST_ITEM.matcher(Spelling.fold(text));
        return item.matches()
                ? Spelling.find(POOL_KEYS, item.group(1)).map(key -> key + "[" + item.group(2) + "]")
                : Spelling.find(POOL_KEYS, text);
    }
}
