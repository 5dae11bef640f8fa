package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.internal.future.CompletionServiceTask;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.weir");

    @Test
    void theInternalPackagesHaveNoCycles() {
        slices().matching("dev.weir.internal.(*)..").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void onlyTheBuilderAndTheAdapterReachFromTheApiIntoTheInternals() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir")
                .and()
                .doNotBelongToAnyOf(PoolBuilder.class, ForwardingExecutor.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.weir.internal..")
                .check(CORE);
    }

    @Test
    void tasksAndFuturesKnowNothingOfTheEngine() {
        noClasses()
                .that()
                .resideInAnyPackage("..task", "..future", "..queue", "..stats", "..time")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..engine")
                .check(CORE);
    }

    @Test
    void theCoreNeedsOnlyTheJdkSlf4jAndJSpecify() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.weir..", "java..", "org.slf4j..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void theCoreIsBuiltOnNoneOfTheJdksPoolParts() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(CompletionServiceTask.class) // It runs as any other library's future does.
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java.util.concurrent.(.*ThreadPoolExecutor|.*BlockingQueue|SynchronousQueue|FutureTask)")
                .check(CORE);
    }
}
