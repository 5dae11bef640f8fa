// What the page has seen since it opened. The endpoint gives totals, and rates and percentiles come from their differences.

export const WINDOW_SECONDS = 120;

/** One second holds too few tasks for a steady 99th percentile. */
const PERCENTILE_SECONDS = 5;

const REFUSED = ['rejected', 'discarded', 'evicted', 'expired', 'abandoned'];

export const failed = tasks => sum(tasks, ['failed', 'timedOut']);
export const refused = tasks => sum(tasks, REFUSED);
const succeeded = tasks => sum(tasks, ['succeeded', 'completed']);
const sum = (tasks, outcomes) => outcomes.reduce((total, outcome) => total + (tasks[outcome] ?? 0), 0);

const histories = new Map();

/** The pool's samples, oldest first. A value that is not known is undefined. */
export const samplesOf = name => histories.get(name) ?? [];

export function record(pool, at) {
  const samples = samplesOf(pool.name).filter(sample => sample.at >= at - WINDOW_SECONDS - 2);
  const last = samples.at(-1);
  const counts = Object.keys(pool.tasks).length > 0;
  const perSecond = total => {
    const gain = counts && last ? total(pool.tasks) - total(last.tasks) : -1;
    return gain >= 0 ? gain / (at - last.at) : undefined; // A total falls when the application restarts.
  };
  const earlier = samples.find(sample => sample.at >= at - PERCENTILE_SECONDS - 0.5 && sample.waitBuckets);
  samples.push({
    at,
    tasks: pool.tasks,
    threads: pool.threads.size,
    active: pool.threads.active,
    maxSize: pool.settings.maxSize < 2 ** 30 ? pool.settings.maxSize : undefined,
    queued: pool.queue.size,
    capacity: pool.settings.queueCapacity,
    succeeded: perSecond(succeeded),
    failed: perSecond(failed),
    cancelled: perSecond(tasks => tasks.cancelled ?? 0),
    refused: perSecond(refused),
    waitBuckets: pool.waitTime?.buckets,
    runBuckets: pool.runTime?.buckets,
    wait: percentiles(pool.waitTime?.buckets, earlier?.waitBuckets),
    run: percentiles(pool.runTime?.buckets, earlier?.runBuckets),
  });
  histories.set(pool.name, samples);
}

function percentiles(buckets, earlier) {
  if (!buckets || !earlier) return {};
  const before = new Map(earlier.map(bucket => [bucket.toMs, bucket.count]));
  const gained = buckets
    .map(bucket => ({...bucket, count: bucket.count - (before.get(bucket.toMs) ?? 0)}))
    .filter(bucket => bucket.count > 0);
  const total = gained.reduce((tasks, bucket) => tasks + bucket.count, 0);
  const at = share => {
    let rank = share * total;
    for (const {fromMs, toMs, count} of gained) {
      if (rank <= count) return fromMs + (toMs - fromMs) * rank / count;
      rank -= count;
    }
    return undefined;
  };
  return {p50: at(0.5), p90: at(0.9), p99: at(0.99)};
}
