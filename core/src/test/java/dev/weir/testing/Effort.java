package dev.weir.testing;

/** How hard the searching tests search. The default suits every build; {@code -Deffort=20} does twenty times as much. */
public final class Effort {

    private static final int FACTOR = Integer.getInteger("effort", 1);

    private Effort() {}

    public static int times(int usual) {
        return usual * FACTOR;
    }
}
