package dev.weir;

/**
 * Names a task.
 *
 * @param pool the pool's name
 * @param name the name given to {@link ManagedExecutor#named}, or else the task's class
 */
public record TaskInfo(String pool, String name) {

    /**
     * The name of a task that was given none.
     *
     * @param type the task's class
     * @return its name, without the address at the end of a lambda's, which differs from run to run
     */
    public static String nameOf(Class<?> type) {
        String name = type.getName();
        int lambda = name.indexOf("$$Lambda");
        return lambda < 0 ? name : name.substring(0, lambda + "$$Lambda".length());
    }
}
