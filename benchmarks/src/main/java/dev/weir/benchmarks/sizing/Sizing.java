package dev.weir.benchmarks.sizing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.google.common.util.concurrent.RateLimiter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.Blackhole;
import org.slf4j.LoggerFactory;

/** Prints a table row for each case. Arguments, if any, choose the cases by a part of their names. */
@SuppressWarnings("SystemOut")
public final class Sizing {

    private static final String PICTURED = "moving knee, queues";

    /** So that one trial's new threads do not hold up the start of another. */
    private static final int BETWEEN_STARTS_MILLIS = 100;

    private Sizing() {}

    public static void main(String[] arguments) throws Exception {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
                .setLevel(Level.OFF); // Trials end by abandoning their backlog.
        System.out.println("Throughput as a share of the best, and the mean limit as a multiple of the knee.");
        System.out.println("| case | knee | best | weir | gradient2 | vegas |");
        Predicate<Case> chosen =
                test -> arguments.length == 0 || Stream.of(arguments).anyMatch(test.name()::contains);
        for (List<Case> together : casesThatSleep()) {
            runTogether(together.stream().filter(chosen).toList());
        }
        for (Case test : casesThatUseProcessors().stream().filter(chosen).toList()) {
            runAlone(test);
        }
    }

    private static List<Case> casesThatUseProcessors() {
        int processors = Runtime.getRuntime().availableProcessors();
        return Stream.of(
                        Case.steady("computing", processors, () -> () -> Blackhole.consumeCPU(1_000_000)),
                        Case.steady("HikariCP", 10, Postgres::new),
                        Case.steady("HTTP", 16, () -> new HttpService(new Overloadable(() -> 16, 25))))
                .map(test -> test.measured(6, 6))
                .toList();
    }

    /** In sets that are about as long, and light enough to run side by side. */
    private static List<List<Case>> casesThatSleep() {
        return List.of(
                List.of(
                        Case.steady("a lock", 4, Sizing::lockForAQuarter),
                        Case.steady("pure waiting", 20, () -> () -> Downstream.sleep(Downstream.around(50)))
                                .offered(400),
                        Case.steady("a rate limit", 12, Sizing::rateLimited),
                        Case.steady("two resources in turn", 15, Sizing::twoResources)),
                List.of(
                        moving(PICTURED, 5, 50, 20, 500, knee -> new Server(knee, () -> Downstream.around(20))),
                        moving("moving knee, slows down", 5, 50, 20, 500, knee -> new Overloadable(knee, 20)),
                        moving(
                                "moving knee, contends",
                                70,
                                7,
                                35,
                                300,
                                knee -> new Overloadable(knee, 35, load -> load * (0.75 + load / 4)))),
                // Alone, since its thousands of threads would disturb the others.
                List.of(new Case("ten pools", Sizing::twentyAtOnce, 20, 200, List.of(3), 0, 15, 24, 10, 0)),
                List.of(
                        Case.steady("heavy tail", 20, () -> new Server(() -> 20, Sizing::heavyTail))
                                .measured(10, 30),
                        Case.steady("1 ms and 1 s", 20, () -> new Server(() -> 20, Sizing::mostlyQuick))
                                .measured(10, 30),
                        Case.steady("after a hang", 20, Sizing::hangs).measured(45, 8),
                        Case.steady("after fast failures", 20, Sizing::failsFast)
                                .measured(45, 8)));
    }

    private static int movingKnee(int first, int second, int time) {
        return time / 20 % 2 == 0 ? first : second;
    }

    private static Case moving(
            String name, int first, int second, double millis, int max, Function<IntSupplier, Downstream> make) {
        Callable<Downstream> downstream = () -> {
            IntSupplier time = stopwatch();
            return make.apply(() -> movingKnee(first, second, time.getAsInt()));
        };
        double knee = (first + second) / 2.0;
        return new Case(name, downstream, knee, max, List.of(), knee * 1000 / millis, 0, 80, 1, 0);
    }

    private static Downstream twentyAtOnce() {
        return new Server(() -> 20, () -> Downstream.around(20));
    }

    private static double heavyTail() {
        return 7 * Math.pow(1 - ThreadLocalRandom.current().nextDouble(), -1 / 1.5);
    }

    private static double mostlyQuick() {
        return ThreadLocalRandom.current().nextInt(10) == 0 ? 1000 : 1;
    }

    private static IntSupplier stopwatch() {
        long start = System.nanoTime();
        return () -> (int) NANOSECONDS.toSeconds(System.nanoTime() - start);
    }

    private static boolean inOutage(IntSupplier second) {
        return second.getAsInt() >= 5 && second.getAsInt() < 35;
    }

    private static Downstream hangs() {
        IntSupplier second = stopwatch();
        return new Server(() -> inOutage(second) ? 0 : 20, () -> Downstream.around(20));
    }

    private static Downstream failsFast() {
        IntSupplier second = stopwatch();
        Downstream healthy = twentyAtOnce();
        return () -> {
            if (inOutage(second)) {
                Downstream.sleep(5);
                throw new IOException("Connection refused");
            }
            healthy.call();
        };
    }

    private static Downstream lockForAQuarter() {
        Object lock = new Object();
        return () -> {
            Downstream.sleep(Downstream.around(6));
            synchronized (lock) {
                Downstream.sleep(2);
            }
        };
    }

    private static Downstream rateLimited() {
        RateLimiter permits = RateLimiter.create(400);
        return () -> {
            permits.acquire();
            Downstream.sleep(Downstream.around(30));
        };
    }

    private static Downstream twoResources() {
        var wide = new Server(() -> 20, () -> Downstream.around(24));
        var narrow = new Server(() -> 3, () -> Downstream.around(6));
        return () -> {
            wide.call();
            narrow.call();
        };
    }

    private static void runTogether(List<Case> tests) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<List<Future<Trial>>> started = new ArrayList<>();
            for (Case test : tests) {
                List<Future<Trial>> trials = new ArrayList<>();
                for (Contender contender : contenders(test)) {
                    trials.add(threads.submit(() -> Trial.run(test, contender)));
                    Downstream.sleep(BETWEEN_STARTS_MILLIS);
                }
                started.add(trials);
            }
            for (int i = 0; i < tests.size(); i++) {
                List<Trial> done = new ArrayList<>();
                for (Future<Trial> trial : started.get(i)) {
                    done.add(trial.get());
                }
                report(tests.get(i), done);
            }
        } finally {
            threads.shutdown();
        }
    }

    /** A fixed size needs little time to settle. */
    private static void runAlone(Case test) throws Exception {
        List<Trial> done = new ArrayList<>();
        for (Contender contender : contenders(test)) {
            done.add(Trial.run(contender.adapts() ? test : test.measured(1, 2), contender));
        }
        report(test, done);
    }

    private static List<Contender> contenders(Case test) {
        return Stream.concat(test.fixedSizes().stream().map(Contender::fixed), Contender.adaptive(test.max()).stream())
                .toList();
    }

    private static void report(Case test, List<Trial> trials) throws IOException {
        double best = trials.stream()
                .filter(trial -> !trial.contender().adapts())
                .mapToDouble(Trial::throughput)
                .max()
                .orElse(test.possible());
        List<Trial> adaptive =
                trials.stream().filter(trial -> trial.contender().adapts()).toList();
        System.out.printf(Locale.ROOT, "| %s | %.0f | %.0f/s |", test.name(), test.knee(), best);
        for (Trial trial : adaptive) {
            System.out.printf(
                    Locale.ROOT,
                    " %.0f%% at %.2f%s |",
                    100 * trial.throughput() / best,
                    trial.meanLimit() / test.knee(),
                    test.pools() > 1 ? String.format(Locale.ROOT, ", least share %.2f", trial.leastShare()) : "");
        }
        System.out.println();
        if (test.name().equals(PICTURED)) {
            Files.writeString(
                    Path.of("sizing.svg"), Picture.of(adaptive.get(0).limits(), time -> movingKnee(5, 50, time)));
        }
    }
}
