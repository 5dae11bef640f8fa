package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Makes a {@link Summary} fit for one service: inert, and within its size. Weir's own words use no markup, so every
 * line is treated as users' text.
 *
 * @param maxBytes of UTF-8, for all the lines and the breaks between them
 * @param escapes what to write for each character that means something to the service
 */
record ChatText(int maxBytes, Map<String, String> escapes) {

    /** For services that read tags in plain text and define no escape. */
    static final Map<String, String> NO_TAGS = Map.of("<", "‹");

    private static final String CUT = "...";

    /** Line breaks, other controls, and the marks that reverse the direction of text. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    /** The lines, and last the link, which is never cut. */
    String text(Message message, Instance from) {
        String link = Summary.link(message, from)
                .map(address -> "\n" + address.replace("&", escapes.getOrDefault("&", "&")))
                .orElse("");
        return String.join("\n", lines(message, from, maxBytes - link.length())) + link;
    }

    List<String> lines(Message message, Instance from) {
        return lines(message, from, maxBytes);
    }

    /** Short lines stay whole, and long ones share the rest equally. So long evidence never displaces the advice. */
    private List<String> lines(Message message, Instance from, int limit) {
        List<String> lines = new ArrayList<>(Summary.lines(message, from));
        List<Integer> shortestFirst = IntStream.range(0, lines.size())
                .boxed()
                .sorted(Comparator.comparingInt(index -> bytes(inert(lines.get(index), maxBytes))))
                .toList();
        int room = limit - (lines.size() - 1);
        int left = lines.size();
        for (int index : shortestFirst) {
            lines.set(index, inert(lines.get(index), room / left--));
            room -= bytes(lines.get(index));
        }
        return lines;
    }

    /** Never cuts within a character or an escape. */
    private String inert(String line, int limit) {
        var text = new StringBuilder();
        int size = 0;
        int cutAt = 0;
        for (var characters = line.codePoints().iterator(); characters.hasNext(); ) {
            String next = inert(Character.toString(characters.nextInt()));
            size += bytes(next);
            if (size > limit) {
                return text.substring(0, cutAt) + CUT;
            }
            text.append(next);
            if (size + CUT.length() <= limit) {
                cutAt = text.length();
            }
        }
        return text.toString();
    }

    /** Mentions are written with an at sign, so that becomes its full-width form. */
    private String inert(String character) {
        if (CONTROL.matcher(character).matches()) {
            return " ";
        }
        return character.equals("@") ? "＠" : escapes.getOrDefault(character, character);
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
