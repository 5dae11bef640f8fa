package dev.weir.demo.walkthrough;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.demo.network.Network;
import dev.weir.demo.network.Remote;
import dev.weir.demo.walkthrough.Load.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** Takes this shop once through a slow dependency, an overload and recovery, and restores its settings. */
@Component
@Profile("walkthrough")
class Walkthrough implements ApplicationRunner {

    private static final Logger log = LoggerFactory.getLogger(Walkthrough.class);

    // The profile's 12 threads serve about 100 pages a second.
    private static final int CALM = 15;
    private static final int RUSH = 200;

    private final Environment environment;
    private final Network network;
    private final Duration stepLength;

    Walkthrough(Environment environment, Network network, @Value("${mall.walkthrough-step}") Duration stepLength) {
        this.environment = environment;
        this.network = network;
        this.stepLength = stepLength;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        int port = environment.getRequiredProperty("local.server.port", Integer.class);
        String dashboard = "http://127.0.0.1:" + port + "/actuator/executors";
        RestClient pool = RestClient.create(dashboard + "/product-detail");
        log.info("Open {} and choose product-detail", dashboard);

        try (Load load = new Load(port, "/products")) {
            step(load, CALM, "Calm");

            network.injectDelay(Remote.PROMOTION, Duration.ofMillis(520));
            step(load, CALM, "Slow dependency: promotions miss the deadline");
            network.clearInjected(Remote.PROMOTION);

            step(load, RUSH, "Overload: twice what the pool can serve");

            pool.post().body(Map.of("maxSize", 32)).retrieve().toBodilessEntity();
            step(load, RUSH, "Resized through the endpoint to 32 threads");

            pool.delete().retrieve().toBodilessEntity();
            step(load, CALM, "Recovery, on the configured size");
        }
        log.info("The load has ended. The shop runs until you stop it.");
    }

    private void step(Load load, int perSecond, String title) {
        log.info("{} ({} pages a second)", title, perSecond);
        List<Answer> answers = load.send(perSecond, stepLength).join();
        Map<Load.Kind, Long> counts = answers.stream().collect(groupingBy(Answer::kind, TreeMap::new, counting()));
        log.info("    {}", counts);
    }
}
