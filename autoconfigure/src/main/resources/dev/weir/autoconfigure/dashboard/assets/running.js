// The selected pool's running tasks, oldest first. They are read only while their section is open, since taking a
// stack stops its thread for a moment.

import {act} from './actions.js';
import * as api from './api.js';
import {byId, el, onPress, show} from './dom.js';
import {count, duration, taskValues} from './format.js';
import {isWeirs} from './overview.js';
import {detailsHidden, note, table, taskName, withStack} from './parts.js';
import {ruleControls} from './ruleform.js';

const details = byId('running').querySelector('details');
const [summary, content] = details.children;

/** Whether the address asks for this section, as the fleet view's links do, and it has yet to be brought into view. */
let linkedTo = new URLSearchParams(location.search).has('running');
details.open = linkedTo;

export const wantsRunning = () => details.open;

export const onRunningOpened = handler => details.addEventListener('toggle', () => details.open && handler());

/** Leads from a finding to the table, where its tasks have their MDC values and can be cancelled. */
export const runningLink = () => el('button.link', {name: 'show-running'}, 'Show running tasks');

export function showRunning(pool) {
  byId('running').hidden = !isWeirs(pool);
  show(summary, el('h2', 'Running now'), el('span.note', count(pool.running?.total ?? pool.threads.active)));
  show(content, pool.running ? listing(pool, pool.running) : note('Reading…'));
  if (linkedTo) requestAnimationFrame(() => details.scrollIntoView({block: 'nearest'}));
  linkedTo = false;
}

function listing(pool, {error, total, tasks}) {
  if (error) return note(error.status ? error.message : 'No answer came.');
  if (tasks.length === 0) return note('No task is running.');
  return [
    table(['Task', 'Thread', 'Age', api.canWrite() && 'Action'].filter(Boolean), tasks.map(task => [row(pool, task), stackRow(task)])),
    total > tasks.length && note(`These are the oldest ${count(tasks.length)} of ${count(total)}.`),
    tasks.every(task => task.stack == null) && detailsHidden('Stacks and serial keys'),
  ];
}

function row(pool, {id, name, thread, ageMs, serialKey, mdc}) {
  const values = taskValues({serialKey, mdc});
  return el('tr', {'data-key': id},
    el('td',
      taskName(name),
      ruleControls(pool, name),
      values && el('span.message', values)),
    el('td', thread),
    el('td', duration(ageMs)),
    api.canWrite() && el('td', el('button.small.writes', {
      name: 'cancel',
      value: id,
      'data-pool': pool.name,
      'data-task': `${name} on ${thread}${values && ` (${values})`}`,
    }, 'Cancel')));
}

/** A row of its own, since frames need the whole width. */
function stackRow({id, stack}) {
  return stack?.length > 0 && el('tr.frames', {'data-key': `${id} stack`},
    el('td', {colspan: api.canWrite() ? 4 : 3}, withStack(id, stack, el('span.note', 'Stack'))));
}

onPress('show-running', () => {
  details.open = true;
  summary.focus({preventScroll: true});
  details.scrollIntoView();
});

// Rows move as tasks end, so the question names the task that the click really met.
onPress('cancel', ({value: id, dataset: {pool, task}}) => {
  if (!confirm(`Cancel ${task}? Its thread is interrupted, and its future ends.`)) return;
  act(pool, `Cancel ${task}`, () => api.cancel(pool, id).then(() => `Cancelled ${task}.`, error => {
    if (error.status !== 404) throw error;
    return `Nothing was cancelled: ${task} had already ended.`;
  }));
});
