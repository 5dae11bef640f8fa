package dev.weir.frameworks.boot4;

import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.frameworks.Comparison;
import dev.weir.frameworks.Observed;
import dev.weir.frameworks.Probe;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;

/** Batch 6 submits a task for each item of a chunk, all at once. */
class BatchTest {

    private static final int ITEMS = 1500;

    static class Items {

        @Bean
        Job job(
                JobRepository repository,
                @Qualifier("items") AsyncTaskExecutor executor,
                @Value("${chunk}") int chunk,
                Probe probe) {
            Queue<Integer> items = new ConcurrentLinkedQueue<>(
                    IntStream.range(0, ITEMS).boxed().toList());
            return new JobBuilder("import", repository)
                    .start(new StepBuilder("items", repository)
                            .<Integer, Integer>chunk(chunk)
                            .reader(items::poll)
                            .processor(probe::note)
                            .writer(written -> {})
                            .taskExecutor(executor)
                            .build())
                    .build();
        }
    }

    private final Comparison application =
            new Comparison(Items.class).autoConfigure("BatchAuto").move("items", TASK_EXECUTOR, 2);

    @Test
    void aStepRunsItsItemsOnAPool() throws Exception {
        Observed seen = application.properties("chunk=500").assertSame(BatchTest::runJob);

        assertThat(seen.results()).hasSize(ITEMS + 1).contains("COMPLETED");
        assertThat(seen.threads()).containsOnly("main", "items");
    }

    /** An intended difference. The pause stands for items that are slower to process than to read. */
    @Test
    void aChunkThatIsLargerThanTheQueueFailsTheJob() throws Exception {
        Observed seen = application
                .properties("chunk=" + ITEMS, "weir.pools.items.paused=true")
                .onWeir(BatchTest::runJob);

        assertThat(seen.results()).contains("FAILED");
    }

    @Test
    void aQueueAsLargeAsTheChunkTakesIt() throws Exception {
        Observed seen = application
                .properties("chunk=" + ITEMS, "weir.pools.items.queue-capacity=" + ITEMS)
                .assertSame(BatchTest::runJob);

        assertThat(seen.results()).hasSize(ITEMS + 1).contains("COMPLETED");
    }

    private static void runJob(ApplicationContext context, Probe probe) throws Exception {
        probe.note(context.getBean(JobOperator.class)
                .start(context.getBean(Job.class), new JobParameters())
                .getStatus());
    }
}
