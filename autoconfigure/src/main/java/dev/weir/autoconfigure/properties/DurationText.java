package dev.weir.autoconfigure.properties;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes durations. Unlike Boot's converter it never guesses a unit, and it reads {@code 1.5 seconds}. */
final class DurationText {

    private static final Pattern PART = Pattern.compile("(\\d+(?:\\.\\d+)?)\\h*(\\p{L}+)\\h*");
    private static final Pattern BARE_NUMBER = Pattern.compile("\\d+(\\.\\d+)?");
    private static final Duration LONGEST_IN_SECONDS = Duration.ofSeconds(90);

    private static final List<Unit> UNITS = List.of(
            new Unit(TimeUnit.DAYS, "d", "days?"),
            new Unit(TimeUnit.HOURS, "h", "hrs?|hours?"),
            new Unit(TimeUnit.MINUTES, "m", "mins?|minutes?"),
            new Unit(TimeUnit.SECONDS, "s", "secs?|seconds?"),
            new Unit(TimeUnit.MILLISECONDS, "ms", "millis|milliseconds?"),
            new Unit(TimeUnit.MICROSECONDS, "us", "micros|microseconds?"),
            new Unit(TimeUnit.NANOSECONDS, "ns", "nanos|nanoseconds?"));

    private record Unit(TimeUnit size, String symbol, String words) {}

    private DurationText() {}

    static Duration parse(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        boolean negative = lower.startsWith("-");
        Duration length = unsigned(negative || lower.startsWith("+") ? lower.substring(1) : lower);
        return negative ? length.negated() : length;
    }

    /** In the largest unit that is exact, except that a minute is {@code 60s}, as people write it. */
    static String format(Duration duration) {
        if (duration.toNanosPart() == 0 && duration.compareTo(LONGEST_IN_SECONDS) <= 0) {
            return duration.toSeconds() + "s";
        }
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        Unit unit = UNITS.stream()
                .filter(candidate -> nanos % candidate.size().toNanos(1) == 0)
                .findFirst()
                .orElseThrow();
        return nanos / unit.size().toNanos(1) + unit.symbol();
    }

    private static Duration unsigned(String text) {
        if (BARE_NUMBER.matcher(text).matches()) {
            if (new BigDecimal(text).signum() == 0) {
                return Duration.ZERO;
            }
            throw new IllegalArgumentException("needs a unit: write " + text + "s or " + text + "ms");
        }
        try {
            return text.startsWith("p") ? Duration.parse(text) : sumOfParts(text);
        } catch (DateTimeParseException e) {
            throw malformed();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("is far too long", e);
        }
    }

    private static Duration sumOfParts(String text) {
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(text);
        do {
            if (!part.lookingAt()) {
                throw malformed();
            }
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(nanosIn(part.group(2))));
            part.region(part.end(), text.length());
        } while (part.regionStart() < text.length());
        return Duration.ofNanos(nanos.toBigInteger().longValueExact());
    }

    private static BigDecimal nanosIn(String word) {
        return UNITS.stream()
                .filter(unit -> word.equals(unit.symbol()) || word.matches(unit.words()))
                .map(unit -> BigDecimal.valueOf(unit.size().toNanos(1)))
                .findFirst()
                .orElseThrow(DurationText::malformed);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("must be a duration such as 500ms, 30s, 5m or 1h");
    }
}
