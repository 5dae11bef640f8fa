package dev.weir.autoconfigure.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.web.util.HtmlUtils.htmlEscape;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.core.io.ClassPathResource;

/**
 * The dashboard's HTML. It holds nothing about any pool: its script fetches that. Every address in it is relative, so
 * it works under any base path, context path or proxy.
 */
final class Page {

    static final String MEDIA_TYPE = "text/html;charset=UTF-8";

    private final String html;

    Page(String endpointPath, boolean writable) {
        try {
            this.html = new ClassPathResource("page.html", Page.class)
                    .getContentAsString(UTF_8)
                    .replace("{{endpoint}}", htmlEscape(endpointPath.substring(endpointPath.lastIndexOf('/') + 1)))
                    .replace("{{writable}}", String.valueOf(writable));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String withoutCsrfToken() {
        return withCsrfToken("", "");
    }

    String withCsrfToken(String header, String token) {
        return html.replace("{{csrfHeader}}", htmlEscape(header)).replace("{{csrfToken}}", htmlEscape(token));
    }
}
