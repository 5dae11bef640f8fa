package dev.weir.autoconfigure.dashboard;

import dev.weir.autoconfigure.endpoint.ExecutorsEndpoint;
import dev.weir.autoconfigure.endpoint.ExecutorsEndpointAutoConfiguration;
import dev.weir.autoconfigure.endpoint.WriteAccess;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.web.PathMapper;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;

/** Adds the dashboard wherever the {@code executors} endpoint is. */
@AutoConfiguration(after = ExecutorsEndpointAutoConfiguration.class)
@ConditionalOnClass(PathMapper.class)
@ConditionalOnBean(ExecutorsEndpoint.class)
public final class DashboardAutoConfiguration {

    @Bean
    Page weirDashboardPage(WriteAccess access, ObjectProvider<PathMapper> paths) {
        return new Page(
                PathMapper.getRootPath(paths.orderedStream().toList(), ExecutorsEndpoint.ID), access.isGranted());
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    ServletDashboard weirServletDashboard(Page page, ExecutorsEndpoint endpoint) {
        return new ServletDashboard(page, endpoint);
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    ReactiveDashboard weirReactiveDashboard(Page page, ExecutorsEndpoint endpoint) {
        return new ReactiveDashboard(page, endpoint);
    }
}
