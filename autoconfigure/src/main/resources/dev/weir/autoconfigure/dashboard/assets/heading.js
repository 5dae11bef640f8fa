// The selected pool's name and totals, and the button that pauses or resumes it.

import {changeSettings} from './actions.js';
import {canWrite} from './api.js';
import {byId, el, onPress, show} from './dom.js';
import {count, duration, words} from './format.js';
import {failed, refused} from './history.js';
import {badges, isWeirs} from './overview.js';

export function showHeading(pool) {
  const kind = `${words(pool.type)} · ${pool.settings.threads ?? 'platform'} threads`;
  show(byId('heading'),
    el('div',
      el('div.named', el('h1', pool.name), pauseButton(pool)),
      el('p.badges', el('span.note', kind), badges(pool))),
    el('dl', totals(pool)));
}

function totals(pool) {
  const total = (label, value) => el('div', el('dt', label), el('dd', value));
  return isWeirs(pool)
    ? [
      total('Submitted', count(pool.tasks.submitted)),
      total('Failed', count(failed(pool.tasks))),
      total('Refused', count(refused(pool.tasks))),
      total('Oldest queued', pool.queue.oldestAgeMs > 0 ? duration(pool.queue.oldestAgeMs) : '–'),
    ]
    : pool.tasks.completed != null && total('Completed', count(pool.tasks.completed));
}

function pauseButton({name, settings: {paused}, changeable, state}) {
  return canWrite() && changeable.includes('paused') && state === 'running' && el(`button.writes.${paused ? 'primary' : ''}`,
    {name: 'pause', value: String(!paused), 'data-pool': name}, paused ? 'Resume' : 'Pause');
}

onPress('pause', ({dataset, value, textContent}) => changeSettings(dataset.pool, {paused: value === 'true'}, textContent));
