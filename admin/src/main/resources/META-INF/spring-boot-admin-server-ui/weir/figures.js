// One pool's figures on one instance, and their total. The endpoint counts from start-up, so what is recent is a difference.

import {merge, subtract} from './histogram.js';

export const WINDOW_SECONDS = 30;

const OUTCOMES = {
  succeeded: ['succeeded', 'completed'],
  failed: ['failed', 'timedOut'],
  refused: ['rejected', 'discarded', 'evicted', 'expired'],
};
const SUMS = ['active', 'threads', 'queued', 'submitted', ...Object.keys(OUTCOMES)];

/** Adds a reading, {at, pool}, to an instance's earlier ones, and keeps those that span the window. `at` is in seconds. */
export function extend(readings, latest) {
  const last = readings.at(-1);
  // A count falls only when the instance has restarted.
  if (!last || Object.entries(last.pool.tasks).some(([key, tasks]) => latest.pool.tasks[key] < tasks)) return [latest];
  return [...readings.filter(reading => reading.at >= latest.at - WINDOW_SECONDS), latest];
}

/** The outcomes are rates per second. What is not known is undefined. */
export function figuresOf(readings) {
  const [first, last] = [readings[0], readings.at(-1)];
  const {threads, queue, tasks} = last.pool;
  const counted = outcomes => first !== last && outcomes.some(outcome => outcome in tasks);
  const gain = outcome => (tasks[outcome] ?? 0) - (first.pool.tasks[outcome] ?? 0);
  const rate = outcomes => (counted(outcomes) ? sum(outcomes.map(gain)) / (last.at - first.at) : undefined);
  const recent = key => subtract(last.pool[key]?.buckets ?? [], first.pool[key]?.buckets ?? []);
  return {
    active: threads.active,
    threads: threads.size,
    queued: queue.size,
    submitted: tasks.submitted,
    seconds: last.at - first.at,
    ...Object.fromEntries(Object.entries(OUTCOMES).map(([key, outcomes]) => [key, rate(outcomes)])),
    wait: recent('waitTime'),
    run: recent('runTime'),
  };
}

export const total = all => ({
  ...Object.fromEntries(SUMS.map(key => [key, sum(all.map(figures => figures[key]))])),
  wait: merge(all.map(figures => figures.wait)),
  run: merge(all.map(figures => figures.run)),
});

/** Undefined if no value is known. */
export function sum(values) {
  const known = values.filter(value => value !== undefined);
  return known.length > 0 ? known.reduce((all, value) => all + value) : undefined;
}
