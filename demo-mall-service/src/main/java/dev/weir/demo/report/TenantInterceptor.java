package dev.weir.demo.report;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Puts a request's tenant into the MDC, where {@code fair-by} reads it. The shop has no login, so the address names the
 * tenant. A real service takes it from the login, because a client that can choose its name can take many shares.
 */
@Component
class TenantInterceptor implements HandlerInterceptor, WebMvcConfigurer {

    private static final String TENANT = "tenant";
    private static final Pattern NAME = Pattern.compile("[a-z]{1,20}");

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/reports/summary", "/reports/export");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        String tenant = request.getParameter(TENANT);
        if (tenant == null || !NAME.matcher(tenant).matches()) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "tenant must be 1 to 20 letters from a to z, as in ?tenant=alder");
        }
        request.setAttribute(TENANT, tenant);
        MDC.put(TENANT, tenant);
        return true;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        MDC.remove(TENANT);
    }
}
