package dev.weir.autoconfigure.dashboard;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;

import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;

/**
 * Serves the page's scripts and styles below the endpoint, where the rule that guards the endpoint covers them. They
 * are files, not inline, so that the page runs under a content security policy of {@code 'self'}.
 */
abstract class Assets {

    private static final Pattern FILE = Pattern.compile("[\\w.]+\\.(js|css|svg)");

    @ReadOperation(produces = {"text/javascript", "text/css", "image/svg+xml"})
    WebEndpointResponse<Resource> asset(@Selector String folder, @Selector String file) {
        if (folder.equals("assets") && FILE.matcher(file).matches()) {
            var resource = new ClassPathResource("assets/" + file, Assets.class);
            if (resource.exists()) {
                return new WebEndpointResponse<>(resource, MimeType.valueOf(typeOf(file) + ";charset=UTF-8"));
            }
        }
        return new WebEndpointResponse<>(STATUS_NOT_FOUND);
    }

    private static String typeOf(String file) {
        if (file.endsWith(".svg")) {
            return "image/svg+xml";
        }
        return file.endsWith(".js") ? "text/javascript" : "text/css";
    }
}
