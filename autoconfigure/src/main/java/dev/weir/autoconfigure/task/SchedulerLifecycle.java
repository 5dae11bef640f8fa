package dev.weir.autoconfigure.task;

import dev.weir.ManagedScheduledExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.PriorityOrdered;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * Pauses the context's {@link PoolTaskScheduler}s as Spring pauses its own: a stop waits for running tasks, and a task
 * that falls due meanwhile runs at the restart. Closing pauses nothing, because the drain decides what still runs.
 */
public final class SchedulerLifecycle
        implements SmartLifecycle,
                BeanPostProcessor,
                PriorityOrdered,
                ApplicationContextAware,
                ApplicationListener<ContextClosedEvent> {

    private final List<PauseGate> gates = new CopyOnWriteArrayList<>();

    @SuppressWarnings("NullAway.Init") // Injecting by type this early would start other people's factory beans.
    private ConfigurableApplicationContext context;

    private volatile boolean paused;

    /** The pool as a scheduler that pauses with the others. */
    public TaskScheduler adapt(ManagedScheduledExecutor pool) {
        return (TaskScheduler) Aspects.keep(pool, target -> manage(PoolTaskExecutor.adapt(target)));
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        return manage(bean);
    }

    private <T> T manage(T candidate) {
        if (candidate instanceof PoolTaskScheduler scheduler) {
            gates.add(scheduler.gate());
            if (paused) {
                var unused = scheduler.gate().pause();
            }
        }
        return candidate;
    }

    @Override
    public void start() {
        resume(PauseGate.End.RESTART);
    }

    @Override
    public void stop() {
        stop(() -> {});
    }

    @Override
    public void stop(Runnable stopped) {
        if (context.isClosed()) {
            stopped.run();
            return;
        }
        paused = true;
        var idle = gates.stream().map(PauseGate::pause).toArray(CompletableFuture<?>[]::new);
        var unused = CompletableFuture.allOf(idle).thenRun(stopped);
    }

    /** Also called for the events of a child context. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (context.isClosed()) {
            resume(PauseGate.End.CLOSE);
        }
    }

    private void resume(PauseGate.End end) {
        paused = false;
        gates.forEach(gate -> gate.resume(end));
    }

    @Override
    public boolean isRunning() {
        return !paused;
    }

    @Override
    public int getPhase() {
        return ExecutorConfigurationSupport.DEFAULT_PHASE;
    }

    /** Early, so that it also sees the pools that other processors need. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        this.context = (ConfigurableApplicationContext) context;
    }
}
