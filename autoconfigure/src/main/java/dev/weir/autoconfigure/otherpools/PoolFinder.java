package dev.weir.autoconfigure.otherpools;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.KEEP_ALIVE;
import static dev.weir.PoolSetting.MAX_SIZE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Looks for pools among the beans that exist already, and in the embedded web server. It creates no lazy bean. */
final class PoolFinder {

    private static final boolean HAS_JETTY =
            ClassUtils.isPresent("org.eclipse.jetty.server.Server", PoolFinder.class.getClassLoader());

    private PoolFinder() {}

    static List<OtherPool> find(ConfigurableApplicationContext context) {
        List<OtherPool> pools = new ArrayList<>();
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        Arrays.stream(beans.getSingletonNames())
                .filter(name -> !beans.isCurrentlyInCreation(name))
                .forEach(name -> JdkPools.of(name, beans.getSingleton(name))
                        .map(pool -> withBootsProperties(pool, beans))
                        .ifPresent(pools::add));
        tomcat(context).flatMap(TomcatPool::of).ifPresent(pools::add);
        jetty(context).flatMap(JettyPool::of).ifPresent(pools::add);
        return pools;
    }

    static Optional<Object> tomcat(ConfigurableApplicationContext context) {
        return property(context, "webServer.tomcat");
    }

    static Optional<Object> jetty(ConfigurableApplicationContext context) {
        return HAS_JETTY ? property(context, "webServer.server") : Optional.empty();
    }

    /** The bean's name alone does not tell, since applications give Boot's names to pools of their own. */
    private static OtherPool withBootsProperties(OtherPool pool, ConfigurableListableBeanFactory beans) {
        String factory = beans.containsBeanDefinition(pool.name())
                ? Objects.toString(beans.getBeanDefinition(pool.name()).getFactoryBeanName())
                : "";
        return switch (factory.startsWith("org.springframework.boot.") ? pool.name() : "") {
            case "applicationTaskExecutor" ->
                pool.property(CORE_SIZE, "spring.task.execution.pool.core-size")
                        .property(MAX_SIZE, "spring.task.execution.pool.max-size")
                        .property(KEEP_ALIVE, "spring.task.execution.pool.keep-alive");
            case "taskScheduler" -> pool.property(CORE_SIZE, "spring.task.scheduling.pool.size");
            default -> pool;
        };
    }

    /** Boot's web server classes have other packages in 3.5 than in 4, and the same public getters. */
    private static Optional<Object> property(ConfigurableApplicationContext context, String path) {
        BeanWrapper getters = PropertyAccessorFactory.forBeanPropertyAccess(context);
        return getters.isReadableProperty(path)
                ? Optional.ofNullable(getters.getPropertyValue(path))
                : Optional.empty();
    }
}
