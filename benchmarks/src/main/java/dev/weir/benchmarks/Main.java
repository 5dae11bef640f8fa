package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.benchmarks.loads.Pool;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs suites, and prints their tables to standard output and all else to standard error. */
@Command(name = "benchmarks", sortOptions = false, showDefaultValues = true, usageHelpWidth = 110)
public final class Main implements Callable<Integer> {

    private static final int MOST_STEAL = 2;
    private static final int MOST_ATTEMPTS = 200;

    private final PrintStream out = new PrintStream(System.out, true, UTF_8);

    @Parameters(paramLabel = "SUITE", description = "Any of: ${COMPLETION-CANDIDATES}.")
    List<Suite> suites = new ArrayList<>(List.of(Suite.values()));

    @Option(
            names = {"-p", "--pools"},
            split = ",",
            description = "Only these pools, named as in the tables.")
    List<Pool> pools = new ArrayList<>();

    @Option(
            names = {"-l", "--loads"},
            description = "Only loads in whose name this regular expression is found.")
    Pattern loads = Pattern.compile(".*");

    @Option(
            names = {"-f", "--forks"},
            description = "Fresh JVMs for each pool and load.")
    int forks = 1;

    @Option(names = "--warmups", description = "Iterations of warm-up in each fork.")
    int warmups = 2;

    @Option(
            names = {"-w", "--warmup-ms"},
            description = "The length of each.")
    int warmupMillis = 3500;

    @Option(
            names = {"-i", "--iterations"},
            description = "Measured iterations in each fork.")
    int iterations = 4;

    @Option(
            names = {"-r", "--iteration-ms"},
            description = "The length of each.")
    int iterationMillis = 250;

    @Option(
            names = {"-q", "--quiet-host"},
            description = "On Linux: repeats a fork during which the host took over " + MOST_STEAL + "%% of the CPU.")
    boolean quietHost;

    @Option(names = "--jvm", description = "An argument for the forks, such as --jvm=-XX:+UseParallelGC.")
    List<String> jvmArguments = new ArrayList<>();

    @Option(names = "--profiler", description = "A JMH profiler, such as stack or jfr:dir=out. Implies --verbose.")
    List<String> profilers = new ArrayList<>();

    @Option(
            names = {"-v", "--verbose"},
            description = "Shows JMH's own output.")
    boolean verbose;

    @Option(names = "--list", description = "Names the pools and loads without running them.")
    boolean list;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private boolean failed;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Pool.class, Pool::labelled)
                .execute(args));
    }

    @Override
    public Integer call() {
        List<Table> tables = suites.stream()
                .flatMap(suite -> suite.tables().stream())
                .map(table -> table.only(
                        pool -> pools.isEmpty() || pools.contains(pool),
                        load -> loads.matcher(load.name()).find()))
                .filter(table -> !table.pools().isEmpty() && !table.loads().isEmpty())
                .toList();
        if (tables.isEmpty() || forks < 1) {
            System.err.println("Nothing to run. --list without filters names a suite's pools and loads.");
            return CommandLine.ExitCode.USAGE;
        }
        if (list) {
            tables.forEach(this::describe);
            return CommandLine.ExitCode.OK;
        }
        out.printf(
                "JDK %s, %s, %d CPUs. Forks: %d, each with %d x %d ms of warm-up and %d x %d ms measured.%n"
                        + "Scores are mean ± standard deviation over all iterations.%n"
                        + "4:8 is 4 submitters to 8 threads. "
                        + "A ratio is the first pool's score over that of the best peer of a kind.%n%n",
                Runtime.version(),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                forks,
                warmups,
                warmupMillis,
                iterations,
                iterationMillis);
        tables.forEach(table -> out.println(measure(table).markdown()));
        return failed ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
    }

    private void describe(Table table) {
        out.println(
                table.title() + " " + table.pools().stream().map(Pool::label).toList());
        table.loads().forEach(load -> out.println("  " + load.name()));
    }

    /** The pools take turns, fork by fork, so that a slow minute of the machine is not one pool's alone. */
    private Report measure(Table table) {
        var report = new Report(table);
        for (Load load : table.loads()) {
            for (int fork = 0; fork < forks; fork++) {
                for (Pool pool : table.pools()) {
                    undisturbedScores(table.measure(), load, pool).forEach(score -> report.add(load, pool, score));
                }
            }
        }
        return report;
    }

    /** Whether a fork counts depends on the host alone, never on its scores. */
    private List<Double> undisturbedScores(Measure measure, Load load, Pool pool) {
        if (!quietHost) {
            return scores(measure, load, pool);
        }
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            Steal before = Steal.soFar();
            List<Double> scores = scores(measure, load, pool);
            double stolen = Steal.soFar().percentSince(before);
            if (stolen <= MOST_STEAL) {
                return scores;
            }
            System.err.printf("The host took %.0f%% of the CPU from %s on %s%n", stolen, pool.label(), load.name());
        }
        failed = true;
        return List.of(Double.NaN);
    }

    /** One fork's scores. A fork that fails gives NaN, and shows its output. */
    private List<Double> scores(Measure measure, Load load, Pool pool) {
        var held = new ByteArrayOutputStream();
        var log = verbose || !profilers.isEmpty() ? System.err : new PrintStream(held, true, UTF_8);
        ChainedOptionsBuilder options = options(load, pool);
        measure.configure(options);
        try {
            RunResult result = new Runner(
                            options.build(), OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL))
                    .runSingle();
            requireKnown(result.getParams().getParamsKeys(), load.parameters());
            return measure.read(result.getAggregatedResult());
        } catch (RunnerException e) {
            failed = true;
            System.err.printf(
                    "%s%n%s failed on %s: %s%n", held.toString(UTF_8), pool.label(), load.name(), e.getMessage());
            return List.of(Double.NaN);
        }
    }

    private ChainedOptionsBuilder options(Load load, Pool pool) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(load.benchmark()) + "$")
                .param("pool", pool.name())
                .threads(load.submitters())
                .operationsPerInvocation(load.operations())
                .forks(1)
                .warmupIterations(warmups)
                .warmupTime(TimeValue.milliseconds(warmupMillis))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.milliseconds(iterationMillis))
                .timeout(TimeValue.milliseconds(Math.max(warmupMillis, iterationMillis) + 20_000L))
                .shouldFailOnError(true)
                .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-Xmn256m")
                .jvmArgsAppend(jvmArguments.toArray(String[]::new));
        load.parameters().forEach(options::param);
        for (String profiler : profilers) {
            String[] nameAndOptions = profiler.split(":", 2);
            options.addProfiler(nameAndOptions[0], nameAndOptions.length > 1 ? nameAndOptions[1] : "");
        }
        return options;
    }

    /** JMH ignores a parameter that it does not know, so the wrong load would be measured. */
    private static void requireKnown(Collection<String> known, Map<String, String> given) throws RunnerException {
        if (!known.containsAll(given.keySet())) {
            throw new RunnerException("Given " + given.keySet() + ", but its parameters are " + known);
        }
    }
}
