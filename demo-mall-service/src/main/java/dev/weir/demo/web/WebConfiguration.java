package dev.weir.demo.web;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.UrlHandlerFilter;

/** The filters in front of the shop's controllers. */
@Configuration(proxyBeanMethods = false)
class WebConfiguration {

    /** One address gives a page or JSON. Without this header a browser caches both as one, and Back shows the JSON. */
    @Bean
    Filter varyByAccept() {
        return (request, response, chain) -> {
            ((HttpServletResponse) response).addHeader(HttpHeaders.VARY, HttpHeaders.ACCEPT);
            chain.doFilter(request, response);
        };
    }

    @Bean
    UrlHandlerFilter trailingSlash() {
        return UrlHandlerFilter.trailingSlashHandler("/orders/**", "/products/**", "/incident")
                .redirect(HttpStatus.PERMANENT_REDIRECT)
                .build();
    }
}
