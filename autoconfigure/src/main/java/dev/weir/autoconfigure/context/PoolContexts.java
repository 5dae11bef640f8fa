package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import dev.weir.PoolBuilder;
import dev.weir.ThreadContext;
import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.WeirSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.ClassUtils;

/** Decides what each configured pool carries from one thread to another. */
public final class PoolContexts implements SmartInitializingSingleton, ApplicationListener<ApplicationReadyEvent> {

    private static final Logger LOG = LoggerFactory.getLogger(PoolContexts.class);

    private final ConfigurableListableBeanFactory beans;
    private final TaskDecorators taskDecorators;
    private final @Nullable Boolean weirDefault;
    private final @Nullable Boolean bootDefault;
    private final boolean hasMicrometer;
    private final boolean hasSecurity;
    private final @Nullable SpanContext span;
    private final List<ThreadContext> tracing;

    /** The pools for which nothing says whether to propagate. */
    private final List<PoolDefinition> undecided = new CopyOnWriteArrayList<>();

    PoolContexts(ConfigurableListableBeanFactory beans, WeirSettings settings, Environment environment) {
        this.beans = beans;
        this.taskDecorators = new TaskDecorators(beans);
        this.hasMicrometer = isPresent("io.micrometer.context.ContextSnapshotFactory");
        this.hasSecurity = isPresent("org.springframework.security.core.context.SecurityContextHolder");
        List<ThreadContext> observation = observationContexts();
        this.span =
                isPresent("io.micrometer.tracing.Tracer") ? new SpanContext(new CompositeContext(observation)) : null;
        this.tracing = span == null ? observation : List.of(span);
        this.weirDefault = settings.properties().defaults().propagateContext();
        this.bootDefault = Binder.get(environment)
                .bind("spring.task.execution.propagate-context", Boolean.class)
                .orElse(null);
    }

    /** Gives the pool Weir's own context, then the propagator beans, and then its task decorators, innermost. */
    public void applyTo(PoolBuilder builder, PoolDefinition pool) {
        Boolean asked = pool.propagateContext() == null ? bootDefault : pool.propagateContext();
        if (asked == null) {
            undecided.add(pool);
        }
        boolean propagate = Boolean.TRUE.equals(asked);
        threadContexts(propagate).forEach(builder::threadContext);

        beans.getBeanProvider(ContextPropagator.class)
                .orderedStream()
                .filter(propagator -> !(propagator instanceof CompositeContext))
                .forEach(propagator -> decorate(builder, propagator));
        List<String> names = taskDecorators.namesFor(pool);
        names.forEach(name -> decorate(builder, beans.getBean(name, TaskDecorator.class)::decorate));

        LOG.info(
                "Pool '{}' carries {}; task decorators, outermost first: {}",
                pool.name(),
                propagate ? "the MDC, tracing, the login and registered context" : "the MDC and tracing",
                names.isEmpty() ? "none" : String.join(", ", names));
    }

    /** What a pool with no keys of its own carries, apart from its decorators. */
    CompositeContext defaultContext() {
        return new CompositeContext(
                threadContexts(Boolean.TRUE.equals(weirDefault == null ? bootDefault : weirDefault)));
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (span != null) {
            span.findTracer(beans);
        }
        refuseUnknownAccessors();
    }

    /** Checks again, since a runner may have registered an accessor. */
    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        refuseUnknownAccessors();
    }

    /** The observation is outermost: entering it makes its own span current, and the submitter may have opened another. */
    private List<ThreadContext> observationContexts() {
        List<ThreadContext> contexts = new ArrayList<>();
        if (hasMicrometer) {
            contexts.add(MicrometerContext.tracing(() -> span != null && span.carriesBaggage()));
        }
        if (isPresent("io.opentelemetry.context.Context")) {
            contexts.add(new OpenTelemetryContext());
        }
        return contexts;
    }

    private List<ThreadContext> threadContexts(boolean propagate) {
        List<ThreadContext> contexts = new ArrayList<>(tracing);
        if (hasMicrometer) {
            contexts.add(carriedIf(propagate, MicrometerContext.otherValues()));
        }
        if (hasLogin()) {
            contexts.add(carriedIf(propagate, new LoginContext()));
        }
        return contexts;
    }

    private static ThreadContext carriedIf(boolean propagate, ThreadContext identity) {
        return propagate ? identity : new NotCarried(identity);
    }

    private void decorate(PoolBuilder builder, ContextPropagator decorator) {
        ContextPropagator traced = span == null ? decorator : new Intercepted(decorator, span::decorate);
        builder.contextPropagator(hasLogin() ? new Intercepted(traced, LoginContext::captureFromCopy) : traced);
    }

    /** Such a value may be a tenant. To carry it and to drop it can each send rows to the wrong database. */
    private void refuseUnknownAccessors() {
        List<String> keys = hasMicrometer && !undecided.isEmpty() ? MicrometerContext.unknownKeys() : List.of();
        if (!keys.isEmpty()) {
            PoolDefinition pool = undecided.get(0);
            throw pool.refuse(
                    "propagate-context",
                    "nothing says whether its tasks get " + keys + " from Micrometer's ContextRegistry. Set"
                            + " weir.defaults.propagate-context, or weir.pools." + pool.name() + ".propagate-context,"
                            + " to true to carry the login and all registered values, or to false to carry none");
        }
    }

    private boolean hasLogin() {
        return hasSecurity && LoginContext.isThreadBound();
    }

    private boolean isPresent(String className) {
        return ClassUtils.isPresent(className, beans.getBeanClassLoader());
    }

    /** A decorator that is applied by the interceptor, which is given the decorator and the task. */
    private record Intercepted(
            ContextPropagator decorator, BiFunction<UnaryOperator<Runnable>, Runnable, Runnable> interceptor)
            implements ContextPropagator {

        @Override
        public Runnable wrap(Runnable task) {
            return interceptor.apply(decorator::wrap, task);
        }

        @Override
        public Runnable wrapForeignStage(Runnable task) {
            return interceptor.apply(decorator::wrapForeignStage, task);
        }
    }
}
