package dev.weir.autoconfigure.beans;

import dev.weir.ManagedExecutor;
import org.springframework.beans.factory.BeanCreationNotAllowedException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Creates the pool beans that Spring has not reached yet, for code that asks the registry during start-up. */
public final class PendingPools implements SmartInitializingSingleton {

    private final ListableBeanFactory beans;
    private volatile boolean allCreated;

    public PendingPools(ListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Spring skips a pool that depends on a bean which is still being created, such as the caller. */
    public void create() {
        if (allCreated) {
            return;
        }
        try {
            beans.getBeansOfType(ManagedExecutor.class, false, false);
        } catch (BeanCreationNotAllowedException e) {
            allCreated = true; // Start-up has failed and the beans are being destroyed, so no more pools will come.
        }
    }

    @Override
    public void afterSingletonsInstantiated() {
        allCreated = true;
    }
}
