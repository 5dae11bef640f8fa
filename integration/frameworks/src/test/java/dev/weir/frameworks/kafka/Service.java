package dev.weir.frameworks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;

/** An application with the recipe's configuration, Boot's Kafka support and one listener. */
@EnableAutoConfiguration
final class Service {

    /** In a process of its own, the handler stops at this record until the container has been told to stop. */
    static final Payment HELD = new Payment("shop", 10, 210);

    static SpringApplicationBuilder application(String broker, String topic, String listener)
            throws ClassNotFoundException {
        String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(Pattern.compile("weir|\\.KafkaAuto|PropertyPlaceholder")
                        .asPredicate()
                        .negate())
                .collect(joining(","));
        return new SpringApplicationBuilder(Service.class, Class.forName(listener), Class.forName(Recipe.ERROR_HANDLER))
                .properties(
                        "topic=" + topic,
                        "spring.config.name=" + Recipe.CONFIGURATION,
                        "spring.autoconfigure.exclude=" + excluded,
                        "spring.main.web-application-type=none",
                        "spring.main.banner-mode=off",
                        "spring.kafka.bootstrap-servers=" + broker,
                        "spring.kafka.consumer.group-id=" + topic,
                        "spring.kafka.consumer.auto-offset-reset=earliest",
                        "spring.kafka.consumer.heartbeat-interval=100ms");
    }

    /** Runs it as a process, which appends each value that it has handled to the journal. */
    static Process fork(Path journal, String broker, String topic, String listener, String... properties)
            throws IOException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dorg.springframework.boot.logging.LoggingSystem=none"));
        Stream.of(properties).forEach(property -> command.add("-D" + property));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Service.class.getName()));
        command.addAll(List.of(journal.toString(), broker, topic, listener));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(journal.resolveSibling("service.log").toFile())
                .start();
    }

    public static void main(String[] arguments) throws Exception {
        var journal = new FileOutputStream(arguments[0], true);
        var stopping = new CompletableFuture<Object>();
        Payments.handler = value -> {
            if (value.equals(HELD.toString())) {
                stopping.join();
            }
            try {
                journal.write((value + "\n").getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        ApplicationListener<ApplicationEvent> onClose = event -> {
            if (event instanceof ContextClosedEvent closed) {
                var containers = closed.getApplicationContext().getBean(KafkaListenerEndpointRegistry.class);
                stopping.completeAsync(() -> Awaitility.await()
                        .forever()
                        .until(
                                containers::getListenerContainers,
                                all -> all.stream().noneMatch(Lifecycle::isRunning)));
            }
        };
        application(arguments[1], arguments[2], arguments[3]).listeners(onClose).run();
    }
}
