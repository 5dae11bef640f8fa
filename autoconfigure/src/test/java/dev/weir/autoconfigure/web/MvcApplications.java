package dev.weir.autoconfigure.web;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import jakarta.servlet.Filter;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.context.WebApplicationContext;

/** Spring MVC with Weir, and no server. */
final class MvcApplications {

    private MvcApplications() {}

    static WebApplicationContextRunner withMvc(String... poolKeys) {
        var runner = new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class, WebMvcAutoConfiguration.class));
        for (String key : poolKeys) {
            runner = runner.withPropertyValues("weir.pools." + key);
        }
        return runner;
    }

    static MockMvc client(WebApplicationContext context) {
        return MockMvcBuilders.webAppContextSetup(context)
                .addFilters(
                        context.getBeanProvider(Filter.class).orderedStream().toArray(Filter[]::new))
                .build();
    }
}
