package dev.weir.internal.util;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Makes a {@link VarHandle} in one line, with no checked exception. */
public final class Handles {

    private Handles() {}

    public static VarHandle field(MethodHandles.Lookup owner, String name, Class<?> type) {
        return ConstantBootstraps.fieldVarHandle(owner, name, VarHandle.class, owner.lookupClass(), type);
    }
}
