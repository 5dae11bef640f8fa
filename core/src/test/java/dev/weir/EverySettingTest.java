package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.util.ClassUtils;

/** Each {@link PoolSetting} has a getter and a builder method, which use that key and no other. */
class EverySettingTest {

    @ParameterizedTest
    @EnumSource
    void itHasAGetter(PoolSetting setting) throws ReflectiveOperationException {
        Object value = sample(setting);
        PoolSettings settings = new PoolSettings() {
            @Override
            public Object get(PoolSetting key) {
                return key == setting ? value : null;
            }

            @Override
            public Set<PoolSetting> unsetSizes() {
                return Set.of();
            }
        };

        assertThat(PoolSettings.class.getMethod(methodName(setting)).invoke(settings))
                .isEqualTo(value);
    }

    /** Rules are set for one task name at a time. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TASKS")
    void itHasABuilderMethod(PoolSetting setting) throws ReflectiveOperationException {
        Method method = Stream.of(SettingsBuilder.class.getDeclaredMethods())
                .filter(each -> each.getName().equals(methodName(setting)) && Modifier.isPublic(each.getModifiers()))
                .findAny()
                .orElseThrow(() -> new AssertionError("SettingsBuilder has no " + methodName(setting)));
        PoolBuilder builder = ManagedExecutor.builder("orders");

        method.invoke(builder, sample(setting));

        assertThat(ClassUtils.resolvePrimitiveIfNecessary(method.getParameterTypes()[0]))
                .isEqualTo(setting.valueType());
        assertThat(builder.values(Map.of())).isEqualTo(Collections.singletonMap(setting, sample(setting)));
    }

    private static String methodName(PoolSetting setting) {
        return Pattern.compile("-(.)")
                .matcher(setting.key())
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    private static Object sample(PoolSetting setting) {
        Class<?> type = setting.valueType();
        return type.isEnum()
                ? type.getEnumConstants()[0]
                : Stream.of(7, true, "text", Duration.ofSeconds(7), Map.of())
                        .filter(type::isInstance)
                        .findAny()
                        .orElseThrow();
    }
}
