package dev.weir.autoconfigure.properties;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.env.PropertySource;

/**
 * Tells the properties that are meant for {@code weir.notifications} from the rest. Errors about other properties quote
 * the value, and these may hold a credential. So they have a reader of their own, also when mistyped or misplaced.
 */
public final class NotificationKeys {

    private static final Pattern HEADING =
            Pattern.compile("(?i)[^\\w.]*(?:(?:spring|server|management|logging)\\.(?:.+\\.)?)?weir[._\\[]+([a-z]+).*");

    /** A pool may have the name {@code url}. */
    private static final Pattern CREDENTIAL = Pattern.compile("(?i)weir\\.(?!pools\\.[^.]+$)(.+\\.)?(url|secret)");

    /** A pool or a task may have the name {@code headers}. */
    private static final Pattern HEADER =
            Pattern.compile("(?is)weir\\.(?!pools\\.headers\\W|.*\\.tasks\\W)(.+\\.)?headers[.\\[].+");

    private NotificationKeys() {}

    /** As {@link #includes(String)}, but not the variables of a Kubernetes service that has the heading's name. */
    public static boolean includes(PropertySource<?> source, String name) {
        return includes(name) && !ForeignNames.isServiceVariable(source, name);
    }

    public static boolean includes(String name) {
        Matcher heading = HEADING.matcher(name);
        return heading.matches()
                && (Spelling.resembles(heading.group(1), "notifications")
                        || CREDENTIAL.matcher(name).matches()
                        || HEADER.matcher(name).matches());
    }
}
