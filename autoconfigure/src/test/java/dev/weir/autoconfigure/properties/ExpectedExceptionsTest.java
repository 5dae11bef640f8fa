package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Diagnosis;
import dev.weir.ManagedExecutor;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpectedExceptionsTest {

    static class SoldOut extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private static final String SOLD_OUT = "dev.weir.autoconfigure.properties.ExpectedExceptionsTest.SoldOut";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pools.a.expected-exceptions=java.lang.IllegalArgumentException, " + SOLD_OUT,
                "defaults.expected-exceptions[0]=java.lang.IllegalArgumentException;defaults.expected-exceptions[1]="
                        + SOLD_OUT
            })
    void theyCountAsFailedWithTheirSubclassesAndAreNotReported(String properties) {
        withWeir((properties + ";pools.a.max-size=1").split(";")).run(context -> {
            ManagedExecutor pool = pool(context, "a");
            pool.execute(() -> Integer.parseInt("x"));
            pool.execute(() -> {
                throw new SoldOut();
            });
            pool.execute(() -> {
                throw new IllegalStateException();
            });

            assertThat(tasksAtRest(pool).failed()).isEqualTo(3);
            assertThat(pool.diagnose().failures())
                    .extracting(Diagnosis.FailureGroup::exception)
                    .containsExactly("java.lang.IllegalStateException");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "com.shop.SoldOut, there is no class com.shop.SoldOut",
        "java.lang.String, java.lang.String is not an exception"
    })
    void aWrongClassStopsStartUp(String name, String cause) {
        withWeir("pools.a.expected-exceptions=" + name)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining(cause)
                        .hasStackTraceContaining("Pool 'a'"));
    }
}
