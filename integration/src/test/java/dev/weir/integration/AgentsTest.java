package dev.weir.integration;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.weir.PoolType;
import dev.weir.integration.AgentProbe.Agent;
import dev.weir.integration.AgentProbe.Setup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each type of pool in a JVM with TransmittableThreadLocal's agent or OpenTelemetry's. */
class AgentsTest {

    private static final int TASKS = PoolType.values().length * AgentProbe.USERS.size() * 7;

    @ParameterizedTest
    @CsvSource({"TTL, SPRING", "TTL, CORE", "OPEN_TELEMETRY, SPRING", "OPEN_TELEMETRY, CORE_WITH_PROPAGATOR"})
    void eachTaskHasItsOwnValueAndJdkFuturesStillEnd(Agent agent, Setup setup) throws Exception {
        String output = probe(agent, setup);

        assertThat(sightings(output)).hasSize(TASKS).allMatch(line -> line.matches(".* of (.) saw \\1"));
        assertJdkFuturesEnd(output);
    }

    @Test
    void withNothingToCarryATraceNoTaskHasAnotherUsers() throws Exception {
        String output = probe(Agent.OPEN_TELEMETRY, Setup.CORE);

        assertThat(sightings(output)).hasSize(TASKS).allMatch(line -> line.matches(".* of (.) saw (\\1|0)"));
        assertJdkFuturesEnd(output);
    }

    private static List<String> sightings(String output) {
        return output.lines().filter(line -> line.matches("probe .* saw .")).toList();
    }

    private static void assertJdkFuturesEnd(String output) {
        for (PoolType type : PoolType.values()) {
            String pool = AgentProbe.nameOf(type);
            assertThat(output)
                    .containsOnlyOnce("IllegalStateException: task on " + pool)
                    .containsOnlyOnce("IllegalStateException: stage on " + pool)
                    .contains("probe " + pool + ": failed 2")
                    .contains("probe " + pool + ": abandoned task: rejected")
                    .contains("probe " + pool + ": abandoned stage: rejected");
        }
    }

    private static String probe(Agent agent, Setup setup) throws Exception {
        Path log = Files.createTempFile(Path.of("target"), "server-probe", ".log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-javaagent:" + jarOf(agent),
                        "-Dotel.traces.exporter=none",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        AgentProbe.class.getName(),
                        agent.name(),
                        setup.name())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(3, MINUTES)).as("exited; see %s", log).isTrue();
        } finally {
            process.destroyForcibly();
        }
        String output = Files.readString(log);
        assertThat(process.exitValue()).as(output).isZero();
        return output;
    }

    /** TransmittableThreadLocal's agent finds itself by its file name, so it is used where Maven keeps it. */
    private static Path jarOf(Agent agent) throws Exception {
        return switch (agent) {
            case TTL ->
                Path.of(TransmittableThreadLocal.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI());
            case OPEN_TELEMETRY -> Path.of("target", "dependency", "opentelemetry-javaagent.jar");
        };
    }
}
