package dev.weir.demo.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.demo.MallTest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.web.server.LocalServerPort;

class AddressesTest extends MallTest {

    @LocalServerPort
    int port;

    @ParameterizedTest
    @ValueSource(strings = {"/orders", "/orders/987654", "/products/1", "/basket"})
    void aCacheKeepsThePageAndTheJsonApart(String path) {
        for (String accept : List.of("text/html", "application/json")) {
            var answer = http.get().uri(path).header("Accept", accept).exchange();

            assertThat(answer.returnResult(String.class).getResponseHeaders().getVary())
                    .contains("Accept");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/orders", "/orders/1", "/products/1"})
    void aTrailingSlashLeadsToThePage(String path) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path + "/"));

        var answer = HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.discarding());

        assertThat(answer.statusCode()).isEqualTo(308);
        assertThat(answer.headers().firstValue("Location")).hasValue(path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/orders", "/products/1", "/basket"})
    void theDashboardOpensBesideTheShop(String path) {
        String page = browse(path, path.equals("/basket") ? 404 : 200);

        assertThat(Pattern.compile("<a [^>]*/actuator/[^>]*>")
                        .matcher(page)
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .allMatch(link -> link.contains("target=\"_blank\""));
    }
}
