package billing;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;

@EnableAsync
@EnableScheduling
@SpringBootApplication(proxyBeanMethods = false)
public class Billing {

    public static void main(String[] args) {
        SpringApplication.run(Billing.class, args);
    }

    @Bean
    @Order(1)
    TaskDecorator tenantDecorator() {
        return task -> {
            String tenant = Tenant.current();
            return () -> Tenant.run(tenant, task);
        };
    }

    @Bean
    @Order(2)
    TaskDecorator loginAndTraceDecorator() {
        return new ContextPropagatingTaskDecorator();
    }

    @Bean
    SecurityFilterChain filters(HttpSecurity http) throws Exception {
        return http.authorizeHttpRequests(paths -> paths.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .addFilterAfter(Tenant.filter(), AuthorizationFilter.class)
                .build();
    }

    /** Each tenant has one user, of the same name. */
    @Bean
    UserDetailsService users() {
        return name -> User.withUsername(name).password("{noop}secret").build();
    }
}
