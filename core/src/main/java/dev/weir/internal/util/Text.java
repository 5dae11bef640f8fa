package dev.weir.internal.util;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes users' text fit for logs and labels. */
public final class Text {

    private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private static final int LONGEST_KEY = 100;

    private Text() {}

    /** A user's key on one line, and cut short. Its {@code toString} may throw. */
    public static @Nullable String ofKey(@Nullable Object key) {
        if (key == null) {
            return null;
        }
        try {
            return oneLine(key.toString(), LONGEST_KEY);
        } catch (RuntimeException e) {
            return key.getClass().getName();
        }
    }

    public static String oneLine(String text, int longest) {
        return LINE_BREAKING
                .matcher(text.substring(0, Math.min(text.length(), longest)))
                .replaceAll(" ");
    }
}
