package dev.weir.autoconfigure.task;

import dev.weir.ManagedExecutor;
import java.util.function.Function;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;

/** Carries a pool bean's aspects over to the adapters and views that Weir makes of it, which would bypass them. */
final class Aspects {

    private Aspects() {}

    /** Adapts the pool behind the bean's proxies, and puts the same advice around the result. */
    static PoolTaskExecutor keep(ManagedExecutor bean, Function<ManagedExecutor, PoolTaskExecutor> adapter) {
        if (bean instanceof Advised proxy && AopProxyUtils.getSingletonTarget(bean) instanceof ManagedExecutor target) {
            var factory = new ProxyFactory(keep(target, adapter));
            factory.setProxyTargetClass(true);
            factory.addAdvisors(proxy.getAdvisors());
            return (PoolTaskExecutor) factory.getProxy(PoolTaskExecutor.class.getClassLoader());
        }
        return adapter.apply(bean);
    }
}
