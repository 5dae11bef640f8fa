package dev.weir.autoconfigure.properties;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The ways in which one pool's name was typed, and the choice among them. */
final class PoolName {

    /** Last the one that takes least precedence. */
    private final List<Mention> mentions = new ArrayList<>();

    private record Mention(String spelling, Property property) {

        boolean inFile() {
            return !property.isVariable();
        }

        /** One file with both {@code io-11} and {@code io-1-1} means two pools, which no variable could tell apart. */
        boolean meansAnotherPoolThan(Mention other) {
            return inFile()
                    && other.inFile()
                    && property.hasSameSourceAs(other.property)
                    && !spelling.equalsIgnoreCase(other.spelling)
                    && !Spelling.hyphenated(spelling).equals(Spelling.hyphenated(other.spelling));
        }
    }

    void add(String spelling, Property property, Problems problems) {
        var mention = new Mention(spelling, property);
        mentions.stream()
                .filter(mention::meansAnotherPoolThan)
                .findFirst()
                .ifPresent(other -> problems.add(
                        property,
                        "Pools '" + other.spelling() + "' and '" + spelling
                                + "' differ only in their separators; spell them alike, or rename one"));
        mentions.add(mention);
    }

    /** The spelling in the base file, so that no profile or variable renames a pool. */
    BeanName chosen() {
        Mention base = mentions.stream()
                .filter(Mention::inFile)
                .reduce((earlier, later) -> later.property().hasSameSourceAs(earlier.property()) ? earlier : later)
                .or(() -> mentions.stream()
                        .max(Comparator.comparingInt(
                                mention -> mention.spelling().length())))
                .orElseThrow();
        String typed = base.spelling();
        boolean usable =
                typed.chars().noneMatch(Character::isSpaceChar) && !typed.equals(typed.toUpperCase(Locale.ROOT));
        return new BeanName(usable ? typed : Spelling.hyphenated(typed), "A pool's name", base.property());
    }

    Set<String> otherSpellings() {
        String chosen = chosen().value();
        Set<String> spellings = new TreeSet<>(Set.of(Spelling.hyphenated(chosen)));
        mentions.stream().filter(Mention::inFile).map(Mention::spelling).forEach(spellings::add);
        spellings.remove(chosen);
        return spellings;
    }
}
