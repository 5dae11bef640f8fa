package dev.weir;

/**
 * Names a task.
 *
 * @param pool the pool's name
 * @param name the name given to {@link ManagedExecutor#named}, or else the task's class
 */
public record TaskInfo(String pool, String name) {}
