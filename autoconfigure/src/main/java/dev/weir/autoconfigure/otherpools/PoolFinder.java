package dev.weir.autoconfigure.otherpools;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
                .forEach(name -> JdkPools.of(name, beans.getSingleton(name)).ifPresent(pools::add));
        property(context, "webServer.tomcat").flatMap(TomcatPool::of).ifPresent(pools::add);
        if (HAS_JETTY) {
            property(context, "webServer.server").flatMap(JettyPool::of).ifPresent(pools::add);
        }
        return pools;
    }

    /** Boot's web server classes have other packages in 3.5 than in 4, and the same public getters. */
    private static Optional<Object> property(ConfigurableApplicationContext context, String path) {
        BeanWrapper getters = PropertyAccessorFactory.forBeanPropertyAccess(context);
        return getters.isReadableProperty(path)
                ? Optional.ofNullable(getters.getPropertyValue(path))
                : Optional.empty();
    }
}
