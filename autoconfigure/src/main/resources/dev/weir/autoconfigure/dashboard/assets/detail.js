// The selected pool's findings, tasks by name, groups, failures and sizing.

import {byId, el, show} from './dom.js';
import {count, duration, taskValues, time, words} from './format.js';
import {failed, refused} from './history.js';
import {isWeirs, toneOf} from './overview.js';
import {detailsHidden, note, section, table, taskName, withStack} from './parts.js';
import {ruleControls} from './ruleform.js';
import {runningLink} from './running.js';

export function showDetail(pool) {
  show(byId('findings'), pool.findings.map(finding));
  show(byId('diagnosis'), isWeirs(pool)
    ? [pool.diagnosis && diagnosis(pool), pool.refusal && section('refusal', 'No detail for this pool', note(pool.refusal))]
    : section('other', 'Not one of Weir’s pools', note('It reports no outcomes, times or task names.')));
  show(byId('sizing'), pool.diagnosis && load(pool));
}

function diagnosis(pool) {
  const {taskNames = [], failures = [], saturations = [], groups = []} = pool.diagnosis;
  return [
    groups.length > 0 && section('groups', 'Heaviest groups', groupTable(groups)),
    section('task-names', 'Tasks', taskNames.length > 0 ? taskTable(pool, taskNames) : note('No task has ended yet.')),
    section('failures', 'Failures', failures.length > 0
      ? [failures.map(failure), failures[0].stack == null && detailsHidden('Messages and stacks')]
      : note('None so far.')),
    saturations.length > 0 && section('saturations', 'When it was full', saturations.map(saturation)),
    decisions(pool),
  ];
}

function finding(found) {
  return el(`article.finding.${toneOf(found)}`, {'data-key': found.kind},
    el('header',
      el('h2', words(found.kind), el('span.note', `since ${time(found.since)}`)),
      // A callback has no id, and is not among the pool's running tasks.
      found.running.some(task => task.id != null) && runningLink()),
    el('p', `${found.evidence} `, el('strong', found.advice)),
    found.running.length + found.queued.length > 0 && el('details',
      el('summary', 'Tasks involved'),
      found.queued.length > 0 && el('p', 'Queued: ', nameCounts(found.queued)),
      found.running.map(task => withStack(task.id ?? `${task.thread} ${task.name}`, task.stack,
        el('code', task.name),
        el('span.note', ` on ${task.thread} for ${duration(task.ageMs)}`),
        taskValues(task) && el('span.note', ` · ${taskValues(task)}`)))));
}

function taskTable(pool, taskNames) {
  const columns = ['Name', 'Done', 'Failed', 'Refused', 'Cancelled', 'Wait p99', 'Run p50', 'Run p99'];
  const number = (value, tone) => el(`td.${value > 0 ? tone : 'zero'}`, count(value));
  const timed = (times, percentile) => el('td', times.count > 0 ? duration(times[percentile]) : '–');
  return table(columns, taskNames.map(({name, tasks, waitTime, runTime}) => el('tr', {'data-key': name},
    el('td', taskName(name), ruleControls(pool, name)),
    number(tasks.succeeded, ''),
    number(failed(tasks), 'bad'),
    number(refused(tasks), 'warn'),
    number(tasks.cancelled, ''),
    timed(waitTime, 'p99Ms'),
    timed(runTime, 'p50Ms'),
    timed(runTime, 'p99Ms'))));
}

function groupTable(groups) {
  const columns = ['Group', 'Priority', 'Threads', 'Backlog', 'Mean wait', 'Rejected'];
  const name = ({keyed, key}) => (key != null ? el('code', key) : el('span.note', keyed ? 'hidden' : 'no group'));
  return [
    table(columns, groups.map(group => el('tr', {'data-key': group.key},
      el('td', name(group)),
      el('td', group.priority),
      el('td', count(group.threads)),
      el('td', count(group.backlog)),
      el('td', duration(group.meanWaitMs)),
      el(`td.${group.rejected > 0 ? 'warn' : 'zero'}`, count(group.rejected))))),
    groups.some(({keyed, key}) => keyed && key == null) && note(
      'Keys are shown under ', el('code', 'weir.endpoint.show-details'), ' or ', el('code', 'weir.endpoint.mdc-keys'), '.'),
  ];
}

function failure(group) {
  return withStack(`${group.first} ${group.taskName} ${group.exception}`, group.stack,
    el('span.note.aside', `${count(group.count)}× · last ${time(group.last)}`),
    el('strong', {title: group.exception}, group.exception.slice(group.exception.lastIndexOf('.') + 1)),
    ' in ',
    el('code', group.taskName),
    group.message != null && el('span.message', group.message),
    Object.entries(group.mdc ?? {}).map(([key, values]) => values.length > 0 && el('span.message.mdc', `${key}: `,
      values.map((value, i) => [i > 0 && ', ', el('code', value)]))));
}

function saturation({start, end, turnedAway, running, queued}) {
  return el('div.entry', {'data-key': start},
    el('span.note.aside', `${count(turnedAway)} turned away`),
    el('strong', time(start)),
    end ? ` for ${duration(new Date(end) - new Date(start))}` : ' until now',
    running.length > 0 && el('span.message', 'Running: ', nameCounts(running)),
    queued.length > 0 && el('span.message', 'Queued: ', nameCounts(queued)));
}

function decisions({settings, diagnosis: {decisions: made = []}}) {
  const decision = ({time: at, from, to, reason}) => el('div.entry', {'data-key': at},
    el('span.note.aside', time(at)),
    el('strong', `${count(from)} → ${count(to)}`),
    el('span.message', reason));
  return (settings.adaptive === true || made.length > 0) && section('decisions', 'Changes of the limit',
    made.length > 0 ? el('div.scrolls', made.map(decision)) : note('None so far.'));
}

function load({settings, diagnosis: {sizing}}) {
  const threads = Math.ceil(sizing?.busyThreads);
  return section('advice', 'Sizing', [
    sizing
      ? [el('p.advice', `This load would keep ${count(threads)} ${threads === 1 ? 'thread' : 'threads'} busy`), note(sizing.arithmetic)]
      : note('Too little load to tell.'),
    note(settings.adaptive
      ? 'This pool finds its own size.'
      : 'More threads help only if run time stays the same. With adaptive: true, the pool finds that out.')]);
}

const nameCounts = names => names.map(({name, count: tasks}, i) => [i > 0 && ', ', `${count(tasks)} `, el('code', name)]);
