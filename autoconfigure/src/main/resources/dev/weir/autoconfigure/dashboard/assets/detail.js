// The selected pool's totals, findings, tasks by name, failures and sizing advice.

import {byId, el, show} from './dom.js';
import {count, duration, time, words} from './format.js';
import {failed, refused} from './history.js';
import {badges, isWeirs, toneOf} from './overview.js';

export function showDetail(pool) {
  const {taskNames = [], failures = [], saturations = [], groups = [], sizing} = pool.diagnosis ?? {};
  show(byId('heading'), heading(pool));
  show(byId('findings'), pool.findings.map(finding));
  show(byId('diagnosis'), isWeirs(pool)
    ? [
      groups.length > 0 && section('groups', 'Heaviest groups', groupTable(groups)),
      section('task-names', 'Tasks', taskNames.length > 0 ? taskTable(taskNames) : none('No task has ended yet.')),
      section('failures', 'Failures', failures.length > 0 ? failures.map(failure) : none('None so far.')),
      saturations.length > 0 && section('saturations', 'When it was full', saturations.map(saturation)),
    ]
    : section('other', 'Not one of Weir’s pools', none('It reports no outcomes, times or task names.')));
  show(byId('sizing'), isWeirs(pool) && section('advice', 'Sizing', sizing
    ? [el('p.advice', `About ${count(sizing.threads)} ${sizing.threads === 1 ? 'thread' : 'threads'} for this load`),
      el('p.note', sizing.arithmetic)]
    : none('Too little load to tell.')));
}

function heading(pool) {
  const total = (label, value) => el('div', el('dt', label), el('dd', value));
  return [
    el('div',
      el('h1', pool.name),
      el('p.badges', el('span.note', `${words(pool.type)} · ${pool.settings.threads ?? 'platform'} threads`), badges(pool))),
    el('dl', isWeirs(pool)
      ? [
        total('Submitted', count(pool.tasks.submitted)),
        total('Failed', count(failed(pool.tasks))),
        total('Refused', count(refused(pool.tasks))),
        total('Oldest queued', pool.queue.oldestAgeMs > 0 ? duration(pool.queue.oldestAgeMs) : '–'),
      ]
      : pool.tasks.completed != null && total('Completed', count(pool.tasks.completed))),
  ];
}

function finding(found) {
  return el(`article.finding.${toneOf(found)}`,
    el('h2', words(found.kind), el('span.note', `since ${time(found.since)}`)),
    el('p', `${found.evidence} `, el('strong', found.advice)),
    found.running.length + found.queued.length > 0 && el('details',
      el('summary', 'Tasks involved'),
      found.queued.length > 0 && el('p', 'Queued: ', tally(found.queued)),
      found.running.map(task => withStack(task.stack,
        el('code', task.name), el('span.note', ` on ${task.thread} for ${duration(task.ageMs)}`)))));
}

function taskTable(taskNames) {
  const columns = ['Name', 'Done', 'Failed', 'Refused', 'Cancelled', 'Wait p99', 'Run p50', 'Run p99'];
  const number = (value, tone) => el(`td.${value > 0 ? tone : 'zero'}`, count(value));
  const timed = (times, percentile) => el('td', times.count > 0 ? duration(times[percentile]) : '–');
  return el('div.scrolls', el('table',
    el('thead', el('tr', columns.map(column => el('th', column)))),
    el('tbody', taskNames.map(({name, tasks, waitTime, runTime}) => el('tr',
      el('td', el('code', name)),
      number(tasks.succeeded, ''),
      number(failed(tasks), 'bad'),
      number(refused(tasks), 'warn'),
      number(tasks.cancelled, ''),
      timed(waitTime, 'p99Ms'),
      timed(runTime, 'p50Ms'),
      timed(runTime, 'p99Ms'))))));
}

function groupTable(groups) {
  const columns = ['Group', 'Priority', 'Threads', 'Backlog', 'Mean wait', 'Refused'];
  const name = ({keyed, key}) => (key != null ? el('code', key) : el('span.note', keyed ? 'hidden' : 'no group'));
  return [
    el('div.scrolls', el('table',
      el('thead', el('tr', columns.map(column => el('th', column)))),
      el('tbody', groups.map(group => el('tr',
        el('td', name(group)),
        el('td', group.priority),
        el('td', count(group.threads)),
        el('td', count(group.backlog)),
        el('td', duration(group.meanWaitMs)),
        el(`td.${group.rejected > 0 ? 'warn' : 'zero'}`, count(group.rejected))))))),
    groups.some(({keyed, key}) => keyed && key == null) && el('p.note',
      'Keys are shown under ', el('code', 'weir.endpoint.show-details'), ' or ', el('code', 'weir.endpoint.mdc-keys'), '.'),
  ];
}

function failure(group) {
  return withStack(group.stack,
    el('span.note.aside', `${count(group.count)}× · last ${time(group.last)}`),
    el('strong', {title: group.exception}, group.exception.slice(group.exception.lastIndexOf('.') + 1)),
    ' in ',
    el('code', group.taskName),
    group.message != null && el('span.message', group.message));
}

function saturation({start, end, turnedAway, running, queued}) {
  return el('div.entry',
    el('span.note.aside', `${count(turnedAway)} found no slot`),
    el('strong', time(start)),
    end ? ` for ${duration(new Date(end) - new Date(start))}` : ' until now',
    running.length > 0 && el('span.message', 'Running: ', tally(running)),
    queued.length > 0 && el('span.message', 'Queued: ', tally(queued)));
}

function withStack(stack, ...summary) {
  return stack?.length > 0
    ? el('details.entry', el('summary', summary), el('pre', stack.join('\n')))
    : el('div.entry', summary);
}

const tally = names => names.map(({name, count: tasks}, i) => [i > 0 && ', ', `${count(tasks)} `, el('code', name)]);
const section = (id, title, content) => el('section', {id}, el('h2', title), content);
const none = text => el('p.note', text);
