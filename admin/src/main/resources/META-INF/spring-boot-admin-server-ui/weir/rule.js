// The rules that cap or demote a task name, and the fields that change one. The setting `tasks` would replace every rule.

import {h, panel, row, table} from './parts.js';

const PRIORITIES = ['high', 'normal', 'low', 'none'];

/** Of tasks that have ended, and of those that a finding names. */
const namesSeen = members => new Set(members
  .flatMap(({pool}) => [pool.diagnosis?.taskNames, ...pool.findings.flatMap(({running, queued}) => [running, queued])])
  .flatMap(tasks => tasks ?? [])
  .map(task => task.name));

/** Only a hint, since a rule may come before its task's first run. */
export const unseenHint = (members, name) => !namesSeen(members).has(name) && `No instance has reported a task named '${name}'. Check its spelling.`;

/** Each distinct rule, and how many instances have it. */
export function rulesPanel(members) {
  const holders = new Map();
  for (const [name, {priority = '–', maxActive = '–'}] of members.flatMap(({pool}) => Object.entries(pool.taskRules ?? {}))) {
    const rule = JSON.stringify([name, priority, String(maxActive)]);
    holders.set(rule, (holders.get(rule) ?? 0) + 1);
  }
  const rules = [...holders.keys()].sort().map(rule => [rule, ...JSON.parse(rule)]);
  const hints = new Set(rules.map(([, name]) => unseenHint(members, name)).filter(Boolean));
  return rules.length > 0 && panel('rules', 'Task rules',
    table(['Task', 'Priority', 'max-active', 'On'],
      rules.map(([rule, name, ...parts]) => row(rule, name, [...parts, `${holders.get(rule)} of ${members.length}`]))),
    [...hints].map(hint => h('p', {class: 'weir-warn'}, hint)));
}

/** What was typed as the endpoint's fields: the rule's parts go under their task name. */
export function withRule({taskName, taskPriority, taskMaxActive, ...settings}) {
  const parts = Object.entries({priority: taskPriority, maxActive: taskMaxActive}).filter(([, value]) => value);
  return {...settings, ...Object.fromEntries(parts.map(([part, value]) => [`tasks[${taskName}].${part}`, value]))};
}

/** `bind` gives the attributes that tie a field to what was typed. */
export function ruleFields(members, typed, bind) {
  const names = namesSeen(members);
  const required = Boolean(typed.taskPriority || typed.taskMaxActive);
  return h('div', {class: 'weir-fields'}, [
    h('label', ['task name',
      h('input', {...bind('taskName'), list: 'weir-task-names', required, pattern: required ? '.*\\S.*' : undefined, autocomplete: 'off'}),
      h('datalist', {id: 'weir-task-names'}, [...names].sort().map(value => h('option', {key: value, value})))]),
    h('label', ['its priority',
      h('select', bind('taskPriority'), [h('option', {value: ''}, 'leave as it is'), ...PRIORITIES.map(value => h('option', value))])]),
    h('label', ['its max-active', h('input', {...bind('taskMaxActive'), placeholder: 'leave as it is', autocomplete: 'off'})]),
  ]);
}
