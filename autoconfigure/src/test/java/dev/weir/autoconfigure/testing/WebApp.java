package dev.weir.autoconfigure.testing;

import com.jayway.jsonpath.JsonPath;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A real application on a free loopback port with every endpoint exposed, and a client for it. */
public final class WebApp implements AutoCloseable {

    public static final String WRITABLE = "management.endpoint.executors.access=unrestricted";

    private final ConfigurableApplicationContext context;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();

    @EnableAutoConfiguration
    static class Application {}

    public record Response(int status, String body, HttpHeaders headers) {

        public Object at(String jsonPath) {
            return JsonPath.read(body, jsonPath);
        }

        public String contentType() {
            return headers.firstValue("Content-Type").orElse("");
        }
    }

    public WebApp(WebApplicationType stack, List<Class<?>> beans, String... properties) {
        context = new SpringApplicationBuilder(Application.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(stack)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "management.endpoints.web.exposure.include=*")
                .properties(properties)
                .run();
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    public ManagedExecutor pool(String name) {
        return context.getBean(ExecutorRegistry.class).find(name).orElseThrow();
    }

    /** On the management port, where that is another. */
    public String url(String path) {
        String port = context.getEnvironment().resolvePlaceholders("${local.management.port:${local.server.port}}");
        return "http://127.0.0.1:" + port + path;
    }

    public Response get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    public Response post(String path, String json) {
        return send("POST", path, json, "Content-Type", "application/json");
    }

    public Response delete(String path) {
        return send("DELETE", path, "");
    }

    public Response send(String method, String path, String body, String... headers) {
        var request =
                HttpRequest.newBuilder(URI.create(url(path))).method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            var response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
