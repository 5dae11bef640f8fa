// Every pool at a glance: those in trouble first, and Weir's before the others.

import {byId, el, show} from './dom.js';
import {count, rate, words} from './format.js';
import {samplesOf} from './history.js';

const FILTER_FROM = 8;

export const isWeirs = pool => pool.waitTime != null;

/** Whether a finding means that work is slow or that it has stopped. */
export const toneOf = finding => (['starvation', 'stalled'].includes(finding.kind) ? 'bad' : 'warn');

export const inOrder = pools => [...pools].sort((a, b) => rank(a) - rank(b));

const rank = pool => (isWeirs(pool) ? -Math.sign(pool.findings.length) : 1);

export function showOverview(pools, selected) {
  const filter = byId('filter');
  filter.hidden = pools.length < FILTER_FROM && !filter.value;
  const wanted = filter.value.trim().toLowerCase();
  const found = inOrder(pools).filter(pool => pool.name.toLowerCase().includes(wanted));
  const cards = list => list.map(pool => card(pool, pool.name === selected));
  const others = found.filter(pool => !isWeirs(pool));
  show(byId('pools'), cards(found.filter(isWeirs)), others.length > 0 && el('h2', 'Other pools'), cards(others));
}

export function badges(pool) {
  return [
    pool.state !== 'running' && el('span.badge', pool.state),
    pool.findings.map(finding => el(`span.badge.${toneOf(finding)}`, words(finding.kind))),
  ];
}

function card(pool, selected) {
  const now = samplesOf(pool.name).at(-1);
  return el('a.card', {href: `#${encodeURIComponent(pool.name)}`, 'aria-current': selected && 'true'},
    el('span.title',
      el('span.name', {title: pool.name}, pool.name),
      now.succeeded != null && el('span.note', rate(now.succeeded + now.failed))),
    gauge('Busy', now.active, now.maxSize),
    gauge('Queued', now.queued, now.capacity),
    el('span.badges', badges(pool)));
}

function gauge(label, value, limit) {
  return el('span.gauge',
    el('span', label),
    el(`progress.${limit > 0 && value >= limit ? 'full' : ''}`, {value: limit ? value : 0, max: limit || 1, 'aria-label': label}),
    el('span.figure', limit == null ? count(value) : `${count(value)} / ${count(limit)}`));
}
