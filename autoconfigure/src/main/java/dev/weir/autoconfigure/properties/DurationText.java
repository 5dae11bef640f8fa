package dev.weir.autoconfigure.properties;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.format.annotation.DurationFormat.Unit;

/** Reads and writes durations. Unlike Boot's converter it never guesses a unit, and it reads {@code 1.5 seconds}. */
final class DurationText {

    private static final Pattern PART = Pattern.compile("(\\d+(?:\\.\\d+)?)\\h*([a-z]+)\\h*");
    private static final String EXPECTED = "needs a unit after each number, as in 500ms, 30s, 5m or 1h30m";

    private DurationText() {}

    static Duration parse(String text) {
        String unsigned = text.toLowerCase(Locale.ROOT).replaceFirst("^[+-]", "");
        try {
            Duration length = unsigned.startsWith("p") ? Duration.parse(unsigned) : sumOfParts(unsigned);
            return text.startsWith("-") ? length.negated() : length;
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(EXPECTED, e);
        }
    }

    /** In the largest unit that is exact, except that a minute is {@code 60s}, as people write it. */
    static String format(Duration duration) {
        return Stream.of(Unit.DAYS, Unit.HOURS, Unit.MINUTES, Unit.SECONDS, Unit.MILLIS, Unit.MICROS)
                .skip(duration.toSeconds() > 90 ? 0 : 3)
                .filter(unit -> duration.truncatedTo(unit.asChronoUnit()).equals(duration))
                .findFirst()
                .orElse(Unit.NANOS)
                .print(duration);
    }

    private static Duration sumOfParts(String text) {
        if (!text.matches("(" + PART + ")+|0+(\\.0+)?")) {
            throw new IllegalArgumentException(EXPECTED);
        }
        BigDecimal nanos = PART.matcher(text)
                .results()
                .map(part -> new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(
                                unit(part.group(2)).parse("1").toNanos())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return Duration.ofNanos(nanos.toBigInteger().longValueExact());
    }

    private static Unit unit(String word) {
        return switch (word) {
            case "d", "day", "days" -> Unit.DAYS;
            case "h", "hr", "hrs", "hour", "hours" -> Unit.HOURS;
            case "m", "min", "mins", "minute", "minutes" -> Unit.MINUTES;
            case "s", "sec", "secs", "second", "seconds" -> Unit.SECONDS;
            case "ms", "millis", "millisecond", "milliseconds" -> Unit.MILLIS;
            case "us", "micros", "microsecond", "microseconds" -> Unit.MICROS;
            case "ns", "nanos", "nanosecond", "nanoseconds" -> Unit.NANOS;
            default -> throw new IllegalArgumentException(EXPECTED);
        };
    }
}
