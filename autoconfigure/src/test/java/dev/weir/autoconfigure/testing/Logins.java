package dev.weir.autoconfigure.testing;

import static org.springframework.security.config.Customizer.withDefaults;

import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** Spring Security on every path, with CSRF on, a strict content security policy and one user. */
public final class Logins {

    public static final String USER = "operator";
    public static final String PASSWORD = "test-only";

    /** Makes a servlet application keep its CSRF token in a cookie, as for a single-page application. */
    public static final String SINGLE_PAGE = "logins.single-page=true";

    private static final String POLICY = "default-src 'self'";

    private Logins() {}

    public static Class<?> on(WebApplicationType stack) {
        return stack == WebApplicationType.SERVLET ? Servlet.class : Reactive.class;
    }

    private static UserDetails user() {
        return User.withUsername(USER)
                .password("{noop}" + PASSWORD)
                .roles("OPS")
                .build();
    }

    @EnableWebSecurity
    static class Servlet {

        @Bean
        SecurityFilterChain chain(HttpSecurity http, Environment environment) {
            if (environment.containsProperty("logins.single-page")) {
                http.csrf(csrf -> csrf.spa());
            }
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(POLICY)))
                    .formLogin(withDefaults())
                    .httpBasic(withDefaults())
                    .build();
        }

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(user());
        }
    }

    @EnableWebFluxSecurity
    static class Reactive {

        @Bean
        SecurityWebFilterChain chain(ServerHttpSecurity http) {
            return http.authorizeExchange(exchanges -> exchanges.anyExchange().authenticated())
                    .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(POLICY)))
                    .formLogin(withDefaults())
                    .httpBasic(withDefaults())
                    .build();
        }

        @Bean
        MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(user());
        }
    }
}
