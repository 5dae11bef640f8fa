package dev.weir.demo.database;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.transaction.support.TransactionOperations;

/** Applies while the database is the H2 file in {@code mall.data-folder}. */
@Configuration(proxyBeanMethods = false)
@Conditional(H2Configuration.OnDataFolder.class)
class H2Configuration {

    /** A post-processor, so that it runs before any bean can open the database. */
    @Bean
    static BeanFactoryPostProcessor h2Recovery(Environment environment) {
        return beans -> {
            try {
                H2Recovery.recover(Path.of(database(environment) + ".mv.db"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** Takes the place of Boot's {@code TransactionTemplate}. */
    @Bean
    TransactionOperations singleWriter(DataSource dataSource) {
        return new SingleWriter(dataSource);
    }

    private static String database(Environment environment) {
        return environment.getRequiredProperty("mall.database-file");
    }

    static class OnDataFolder implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            return environment.getRequiredProperty("spring.datasource.url").contains(database(environment));
        }
    }
}
