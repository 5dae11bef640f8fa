package dev.weir;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.CompensationThreads;
import dev.weir.internal.kernel.Expiry;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.queue.SegmentQueue;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.stats.Sampler;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.TaskRun;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
    void onlyTheBuilderTheAdapterDeadlinesAndNamingReachFromTheApiIntoTheInternals() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir")
                .and()
                .doNotBelongToAnyOf(
                        PoolBuilder.class, ForwardingExecutor.class, TaskInfo.class, CurrentUser.class, Deadline.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.weir.internal..")
                .check(CORE);
    }

    @Test
    void atMostThreeClassesFormACycle() {
        Map<String, Set<String>> uses = new HashMap<>();
        for (JavaClass type : CORE.that(resideInAPackage("dev.weir.internal.."))) {
            type.getDirectDependenciesFromSelf()
                    .forEach(dependency -> uses.computeIfAbsent(topLevel(type), key -> new HashSet<>())
                            .add(topLevel(dependency.getTargetClass().getBaseComponentType())));
        }
        Map<String, Set<String>> reaches =
                uses.keySet().stream().collect(Collectors.toMap(type -> type, type -> reachable(type, uses)));

        var cycles = uses.keySet().stream()
                .map(type -> reaches.get(type).stream()
                        .filter(other -> reaches.getOrDefault(other, Set.of()).contains(type))
                        .sorted()
                        .toList())
                .filter(cycle -> cycle.size() > 1)
                .distinct();

        assertThat(cycles).isNotEmpty().allSatisfy(cycle -> assertThat(cycle).hasSizeLessThanOrEqualTo(3));
    }

    private static String topLevel(JavaClass type) {
        return type.getName().replaceFirst("\\$.*", "");
    }

    private static Set<String> reachable(String start, Map<String, Set<String>> uses) {
        Set<String> found = new HashSet<>();
        for (Deque<String> todo = new ArrayDeque<>(List.of(start)); !todo.isEmpty(); ) {
            uses.getOrDefault(todo.remove(), Set.of()).stream()
                    .filter(found::add)
                    .forEach(todo::add);
        }
        return found;
    }

    @Test
    void theKernelAndTheFuturesKnowNoFeatureAndNotEachOther() {
        String[] features = {
            "..keyed", "..schedule", "..overload", "..timeout", "..deadlock", "..fair", "..sizing", "..monitor"
        };
        noClasses()
                .that()
                .resideInAnyPackage("..kernel", "..future", "..foreign")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(features)
                .check(CORE);
        slices().matching("dev.weir.internal.(kernel|future)")
                .should()
                .notDependOnEachOther()
                .check(CORE);
    }

    @Test
    void onlyTheWiringAndTheDispatchersHoldTheKernelOrKnowWhichQueueItHas() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.weir.internal", "..kernel", "..keyed", "..schedule")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Kernel.class)
                .check(CORE);
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.weir.internal", "..queue", "..fair")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(SegmentQueue.class)
                .check(CORE);
    }

    @Test
    void monitoringHasNothingWithWhichToChangeThePool() {
        noClasses()
                .that()
                .resideInAPackage("..monitor")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Admission.class,
                        Expiry.class,
                        CompensationThreads.class,
                        Dispatcher.class,
                        DroppedTask.class,
                        TaskRun.class,
                        TaskQueue.class,
                        Sampler.class)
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
                .doNotHaveSimpleName("CompletionServiceTask") // It runs as any other library's future does.
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java.util.concurrent.(.*ThreadPoolExecutor|.*BlockingQueue|SynchronousQueue|FutureTask)")
                .check(CORE);
    }
}
