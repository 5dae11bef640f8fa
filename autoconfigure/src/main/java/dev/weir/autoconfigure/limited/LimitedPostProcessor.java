package dev.weir.autoconfigure.limited;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/**
 * Advises the beans that have {@link dev.weir.Limited} methods. The advice goes just outside the transaction, so that a call that waits
 * holds no connection. It stays inside all else, so that a cache hit, a denied call or the pause of a retry need not hold a permit.
 */
@SuppressWarnings("serial")
public final class LimitedPostProcessor extends AbstractBeanFactoryAwareAdvisingPostProcessor
        implements SmartInitializingSingleton {

    private static final String TRANSACTION_ADVICE =
            "org.springframework.transaction.interceptor.TransactionAspectSupport";

    private final ConfigurableListableBeanFactory beans;
    private final LimitedAdvice advice;
    private final Advisor limiting;
    private final Map<Class<?>, List<LimitedMethod>> methods = new ConcurrentHashMap<>();

    /** The beans that were advised before they were initialized, because they are part of a cycle. */
    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();

    public LimitedPostProcessor(ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.advice = new LimitedAdvice(beans);
        this.limiting = new StaticMethodMatcherPointcutAdvisor(advice) {
            @Override
            public boolean matches(Method method, Class<?> beanClass) {
                return LimitedMethod.of(method, beanClass) != null;
            }
        };
        this.advisor = limiting;
        setProxyTargetClass(environment.getProperty("spring.aop.proxy-target-class", Boolean.class, true));
        setOrder(LOWEST_PRECEDENCE - 2); // Before the processors of @Retryable and @Async, which go outside.
    }

    @Override
    protected boolean isEligible(Class<?> beanClass) {
        List<LimitedMethod> limited = methods.computeIfAbsent(beanClass, LimitedMethod::allOf);
        limited.forEach(LimitedMethod::check);
        return !limited.isEmpty();
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        advisedEarly.add(name);
        return advise(bean, name);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return advisedEarly.remove(name) ? bean : advise(bean, name);
    }

    /** A mistake stops start-up, also in a bean that is lazy or has another scope. */
    @Override
    public void afterSingletonsInstantiated() {
        Stream.of(beans.getBeanNamesForType(Object.class, true, false))
                .map(name -> beans.getType(name, false))
                .filter(Objects::nonNull)
                .forEach(type -> methods.computeIfAbsent(type, LimitedMethod::allOf));
        methods.forEach((type, limited) -> {
            limited.forEach(advice::poolOf);
            // Otherwise the class behind it may have the @Async that a method needs.
            if (!Modifier.isAbstract(type.getModifiers()) && !Proxy.isProxyClass(type)) {
                limited.forEach(LimitedMethod::check);
            }
        });
    }

    private Object advise(Object bean, String name) {
        if (bean instanceof Advised client && client.getTargetClass() == null && isEligible(bean.getClass())) {
            // Such as an HTTP interface. Its own advisors are told only the interface
            // that declares a method, not the annotated one.
            var outer = new ProxyFactory(bean);
            outer.addAdvisor(limiting);
            return outer.getProxy(getProxyClassLoader());
        }
        Object advised = super.postProcessAfterInitialization(bean, name);
        if (advised instanceof Advised proxy) {
            for (int i = 0; i < proxy.indexOf(limiting); i++) {
                if (beginsTransactions(proxy.getAdvisors()[i])) {
                    proxy.removeAdvisor(limiting);
                    proxy.addAdvisor(i, limiting);
                }
            }
        }
        return advised;
    }

    private static boolean beginsTransactions(Advisor advisor) {
        return Stream.<Class<?>>iterate(advisor.getAdvice().getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals(TRANSACTION_ADVICE));
    }
}
