package dev.weir.autoconfigure.properties;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a whole number, or a formula in which {@code N} is the CPU count. */
final class SizeText {

    /** A point never groups digits: YAML has already turned {@code 1.000} into 1.0 by the time it gets here. */
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+|[1-9]\\d{0,2}([_,'\\h]\\d{3})+)");

    private static final String FACTOR = "\\d+(?:\\.\\d+)?";
    private static final Pattern FORMULA = Pattern.compile("(?i)(?:(?<before>" + FACTOR + ")[*x]?)?n(?:[*x](?<after>"
            + FACTOR + "))?(?:/(?<divisor>[1-9]\\d*))?(?<offset>[+-]\\d+)?");

    private static final Pattern SPACE_BESIDE_A_SYMBOL = Pattern.compile("(?<![\\d\\h])\\h+|\\h+(?![\\d\\h])");

    private SizeText() {}

    static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** A formula is rounded down and gives at least 1, so that it works on the smallest machine too. */
    static int parse(String text, int cpus) {
        if (NUMBER.matcher(text).matches()) {
            return new BigDecimal(text.replaceAll("[^-\\d]", "")).intValueExact();
        }
        Matcher formula = FORMULA.matcher(SPACE_BESIDE_A_SYMBOL.matcher(text).replaceAll(""));
        if (!formula.matches()) {
            throw new IllegalArgumentException("must be a whole number, or a CPU formula such as N, N+1 or 2N");
        }
        return BigDecimal.valueOf(cpus)
                .multiply(part(formula, "before", "1"))
                .multiply(part(formula, "after", "1"))
                .divide(part(formula, "divisor", "1"), 0, RoundingMode.DOWN)
                .add(part(formula, "offset", "0"))
                .max(BigDecimal.ONE)
                .intValueExact();
    }

    private static BigDecimal part(Matcher formula, String group, String absent) {
        return new BigDecimal(Objects.requireNonNullElse(formula.group(group), absent));
    }
}
