package dev.weir.frameworks.boot3;

import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.frameworks.Comparison;
import dev.weir.frameworks.Observed;
import dev.weir.frameworks.Probe;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.Job;
import org.springframework.batch.core.JobParameters;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.launch.JobLauncher;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.transaction.PlatformTransactionManager;

/** Batch 5 submits a task for each chunk, a few at a time. */
class BatchTest {

    static class Items {

        @Bean
        Job job(
                JobRepository repository,
                PlatformTransactionManager transactions,
                @Qualifier("items") AsyncTaskExecutor executor,
                Probe probe) {
            Queue<Integer> items =
                    new ConcurrentLinkedQueue<>(IntStream.range(0, 3000).boxed().toList());
            return new JobBuilder("import", repository)
                    .start(new StepBuilder("items", repository)
                            .<Integer, Integer>chunk(500, transactions)
                            .reader(items::poll)
                            .processor(probe::note)
                            .writer(chunk -> {})
                            .taskExecutor(executor)
                            .build())
                    .build();
        }
    }

    @Test
    void aStepRunsItsChunksOnAPool() throws Exception {
        Observed seen = new Comparison(Items.class)
                .autoConfigure("BatchAuto|DataSource(TransactionManager)?Auto|TransactionAuto")
                .properties("spring.batch.job.enabled=false")
                .move("items", TASK_EXECUTOR, 2)
                .assertSame((context, probe) -> probe.note(context.getBean(JobLauncher.class)
                        .run(context.getBean(Job.class), new JobParameters())
                        .getStatus()));

        assertThat(seen.results()).hasSize(3001).contains("COMPLETED");
        assertThat(seen.threads()).containsOnly("main", "items");
    }
}
