package shop;

import dev.weir.ManagedExecutor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

@EnableAsync
@EnableScheduling
@SpringBootApplication(proxyBeanMethods = false)
public class Shop {

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @Bean(defaultCandidate = false)
    ManagedExecutor reports() {
        return ManagedExecutor.builder("reports").maxSize(1).build();
    }
}
