package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.util.LogbackMDCAdapter;
import dev.weir.testing.ChildJvm;
import dev.weir.testing.DiscardAJdkFuture;
import dev.weir.testing.Pools;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.slf4j.MDC;
import org.slf4j.spi.MDCAdapter;

/** What shows only in a JVM of its own. */
@SuppressWarnings({"SystemOut", "FutureReturnValueIgnored"})
class JvmTest {

    @Test
    void aJvmThatHidesTheJdksStagesIsReportedAndTheyAreRefusedInsteadOfDropped() throws Exception {
        String output = ChildJvm.run(DiscardAJdkFuture.class, "--limit-modules=java.se");

        assertThat(output)
                .containsPattern("ERROR.*Weir cannot see into the tasks of CompletableFuture")
                .contains("findings: [UNSUPPORTED_JVM]", "the task cannot be discarded");
    }

    @Test
    void readingTheJdksStagesPrintsNoWarning() throws Exception {
        assertThat(ChildJvm.run(DiscardAJdkFuture.class))
                .contains("findings: []", "future failed: true")
                .doesNotContain("WARNING");
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void aScheduledPoolOfVirtualThreadsKeepsTheJvmAlive() throws Exception {
        assertThat(ChildJvm.run(ScheduleAndReturn.class)).contains("the task ran");
    }

    @Test
    void theModuleExportsOnlyTheApiAndWorksOnTheModulePath() throws Exception {
        String modules = Stream.of(ManagedExecutor.class, MDC.class)
                .map(JvmTest::locationOf)
                .collect(Collectors.joining(File.pathSeparator));

        String output = ChildJvm.run(DiscardAJdkFuture.class, "--module-path", modules, "--add-modules", "dev.weir");

        assertThat(output).contains("exports: [dev.weir]", "findings: []", "future failed: true");
    }

    @Test
    void theMdcIsCarriedAndClearedAfterItsAdapterIsReplaced() throws Exception {
        assertThat(ChildJvm.run(ReplaceTheMdcAdapter.class)).contains("carried: acme", "left behind: null");
    }

    @Test
    void log4jWithoutAProviderIsNotStarted() throws Exception {
        assertThat(ChildJvm.run(Log4jApiAlone.class)).contains("the task ran").doesNotContainIgnoringCase("log4j");
    }

    @Test
    void aWebApplicationThatBringsWeirCanBeUnloaded() throws Exception {
        assertThat(ChildJvm.run(Redeploy.class, "-XX:SoftRefLRUPolicyMSPerMB=0"))
                .contains("unloaded");
    }

    @Test
    @EnabledForJreRange(minVersion = 24)
    void threadsStartOnAJdkWithoutAccessController() throws Exception {
        try (var loader = new URLClassLoader(weirAndSlf4j(), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("java.security.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        }) {
            ExecutorService pool = poolIn(loader);
            assertThat(pool.submit(() -> 1).get()).isOne();
            pool.shutdown();
            assertThat(pool.awaitTermination(10, TimeUnit.SECONDS)).isTrue();
        }
    }

    private static URL[] weirAndSlf4j(Class<?>... others) {
        return Stream.concat(Stream.of(ManagedExecutor.class, MDC.class), Stream.of(others))
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
    }

    private static ExecutorService poolIn(ClassLoader loader) throws ReflectiveOperationException {
        Object builder = loader.loadClass(ManagedExecutor.class.getName())
                .getMethod("builder", String.class)
                .invoke(null, "jobs");
        return (ExecutorService) builder.getClass().getMethod("build").invoke(builder);
    }

    private static String locationOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }

    static final class ReplaceTheMdcAdapter {

        public static void main(String[] arguments) throws Exception {
            ManagedExecutor pool = ManagedExecutor.builder("jobs").maxSize(1).build();
            pool.runAsync(() -> {}).join();
            Method replace = MDC.class.getDeclaredMethod("setMDCAdapter", MDCAdapter.class);
            replace.setAccessible(true);
            replace.invoke(null, new LogbackMDCAdapter());

            MDC.put("tenant", "acme");
            pool.execute(() -> System.out.println("carried: " + MDC.get("tenant")));
            MDC.clear();
            pool.execute(() -> MDC.put("tenant", "other"));
            pool.execute(() -> System.out.println("left behind: " + MDC.get("tenant")));
            pool.shutdown();
        }
    }

    static final class Log4jApiAlone {

        public static void main(String[] arguments) throws Exception {
            var loader = new URLClassLoader(weirAndSlf4j(LogManager.class), ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(loader);
            ExecutorService pool = poolIn(loader);
            System.out.println(pool.submit(() -> "the task ran").get());
            pool.shutdown();
        }
    }

    /** As a server's: it has its own copy of the libraries, and a parent that lasts. */
    private static final class WebApplicationLoader extends URLClassLoader {
        WebApplicationLoader() {
            super(weirAndSlf4j(), JvmTest.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("dev.weir.") && !name.startsWith("org.slf4j.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        /** Or SLF4J would find the parent's provider. */
        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return findResources(name);
        }
    }

    static final class Redeploy {

        public static void main(String[] arguments) throws Exception {
            var deployment = new FutureTask<>(Redeploy::deployAndStop);
            new Thread(deployment).start();
            WeakReference<ClassLoader> loader = deployment.get();
            // JDK 17 itself keeps the loader of the last record whose generated methods it has linked.
            record Later(String text) {}
            var later = new Later("record");
            System.out.println(later + " " + later.hashCode() + " " + later.equals(new Later("record")));
            Pools.eventually(() -> {
                System.gc();
                return loader.get() == null;
            });
            System.out.println("unloaded");
        }

        private static WeakReference<ClassLoader> deployAndStop() throws Exception {
            try (var loader = new WebApplicationLoader()) {
                ExecutorService pool = poolIn(loader);
                Runnable ofTheJdk = new FutureTask<>(new Thread(), 1);
                CompletableFuture.runAsync(ofTheJdk, pool)
                        .thenRunAsync(ofTheJdk, pool)
                        .join();
                pool.execute(ofTheJdk);
                pool.submit(() -> "a task of the server's").get();
                pool.shutdown();
                assertThat(pool.awaitTermination(10, TimeUnit.SECONDS)).isTrue();
                return new WeakReference<>(loader);
            }
        }
    }

    static final class ScheduleAndReturn {

        public static void main(String[] arguments) {
            ManagedScheduledExecutor pool =
                    ManagedExecutor.builder("jobs").threads(ThreadKind.VIRTUAL).buildScheduled();
            pool.schedule(
                    () -> {
                        System.out.println("the task ran");
                        pool.shutdown();
                    },
                    500,
                    TimeUnit.MILLISECONDS);
        }
    }
}
