package dev.weir.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.ManagedExecutor;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** An application on a free loopback port, where anybody can log in, and a client for it. */
final class Service implements AutoCloseable {

    static final int SERVER_THREADS = 40;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ConfigurableApplicationContext context;
    private final String port;

    @EnableAutoConfiguration
    @EnableMethodSecurity
    static class Application {
        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        UserDetailsService anybody() {
            return name ->
                    User.withUsername(name).password("{noop}test").roles("USER").build();
        }
    }

    Service(List<Class<?>> beans, String... properties) {
        context = new SpringApplicationBuilder(Application.class)
                .sources(beans.toArray(Class<?>[]::new))
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.tomcat.threads.max=" + SERVER_THREADS,
                        "server.jetty.threads.max=" + SERVER_THREADS,
                        "server.jetty.threads.acceptors=1",
                        "server.jetty.threads.selectors=1",
                        "spring.main.banner-mode=off",
                        "management.endpoints.web.exposure.include=*",
                        "management.endpoint.executors.access=unrestricted",
                        "weir.pools.api.max-size=2",
                        "weir.pools.api.requests=/api/**")
                .properties(properties)
                .run();
        port = property("local.server.port");
    }

    static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    ManagedExecutor pool(String name) {
        return context.getBean(name, ManagedExecutor.class);
    }

    ManagedExecutor api() {
        return pool("api");
    }

    /** The requests that run or wait. */
    int held() {
        return api().runningTasks(1000, false).size() + api().snapshot().queue().size();
    }

    String property(String name) {
        return context.getEnvironment().getRequiredProperty(name);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(60));
    }

    CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    CompletableFuture<HttpResponse<String>> sendAs(String user, String path) {
        String login = Base64.getEncoder().encodeToString((user + ":test").getBytes(UTF_8));
        return send(request(path).header("Authorization", "Basic " + login));
    }

    HttpResponse<String> get(String path) {
        return send(request(path)).join();
    }

    @Override
    public void close() {
        context.close();
    }
}
