package dev.weir.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Runs the configuration of {@code docs/recipes/mvc-and-async.md} on Tomcat. */
class MvcAndAsyncRecipeTest {

    @EnableAsync
    static class Background {

        @Async
        void work(Runnable work) {
            work.run();
        }
    }

    @RestController
    static class Requests {

        @GetMapping("/thread")
        Callable<String> thread() {
            return () -> Thread.currentThread().getName();
        }
    }

    @Test
    void aRequestIsAnsweredWhileBackgroundWorkFillsItsPool(@TempDir Path folder) throws Exception {
        String yaml = Recipes.blocks("mvc-and-async.md", "yaml").get(0);
        new Comparison(Background.class, Requests.class)
                .autoConfigure("ServletWebServer|DispatcherServletAuto|WebMvcAuto|HttpMessageConvertersAuto")
                .properties("spring.main.web-application-type=servlet", "server.address=127.0.0.1", "server.port=0")
                .properties("spring.config.location="
                        + Files.writeString(folder.resolve("recipe.yml"), yaml).toUri())
                .onWeir((context, probe) -> {
                    var worker = new CompletableFuture<String>();
                    var release = new CompletableFuture<Void>();
                    String port = context.getEnvironment().getProperty("local.server.port");
                    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/thread"))
                            .timeout(Duration.ofMinutes(1));
                    try {
                        for (int n = 0; n < 100; n++) {
                            context.getBean(Background.class).work(() -> {
                                worker.complete(Thread.currentThread().getName());
                                release.join();
                            });
                        }

                        var answer = HttpClient.newHttpClient().send(request.build(), BodyHandlers.ofString());

                        assertThat(answer.body()).startsWith("applicationTaskExecutor-");
                        assertThat(worker.join()).startsWith("taskExecutor-");
                    } finally {
                        release.complete(null);
                    }
                });
    }
}
