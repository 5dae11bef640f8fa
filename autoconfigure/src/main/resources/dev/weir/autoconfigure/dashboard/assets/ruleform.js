// Caps or demotes one task name. Only the part that was edited is sent, so every other rule stays as it is.

import {changeSettings, explain} from './actions.js';
import {canWrite} from './api.js';
import {byId, el, onPress, show} from './dom.js';
import {note, taskName} from './parts.js';
import {NO_RULE, ruleOf} from './rules.js';

const dialog = byId('rule');
const form = dialog.querySelector('form');
const problem = dialog.querySelector('.problem');

/** What the form was opened for: `pool`, `task` unless it is to be typed, and the rule's `priority` and `maxActive` at that time. */
let opened;

/** The rule of a task name, if it has one, and the button that opens the form for it. */
export function ruleControls(pool, task) {
  const {priority, maxActive} = ruleOf(pool.taskRules, task);
  return [
    priority !== 'none' && [' ', el('span.badge', priority)],
    maxActive !== 'none' && [' ', el('span.badge', `max-active ${maxActive}`)],
    canWrite() && pool.changeable.includes('tasks') && [' ', el('button.link', {
      name: 'rule',
      title: `Cap or demote ${task}`,
      'aria-label': `Cap or demote ${task}`,
      'data-pool': pool.name,
      'data-task': task,
      'data-priority': priority,
      'data-max-active': maxActive,
    }, 'Cap…')],
  ];
}

/** Every rule, also for names that have not run, and the button that adds one. */
export function ruleList(pool) {
  const add = el('button.link', {name: 'rule', 'data-pool': pool.name}, 'Cap a task by name…');
  const unseen = task => pool.diagnosis?.taskNames.every(({name}) => name !== task);
  return [
    Object.keys(pool.taskRules ?? {}).map(task => el('p', {'data-key': task}, taskName(task), ruleControls(pool, task),
      unseen(task) && el('span.message', 'No task of this name has ended yet.'))),
    canWrite() && pool.changeable.includes('tasks') && note(add),
  ];
}

export const closeRuleForm = () => dialog.close();

onPress('rule', ({dataset}) => {
  opened = {...NO_RULE, ...dataset};
  show(dialog.querySelector('code'), opened.task);
  show(problem);
  for (const part of Object.keys(NO_RULE)) form.elements[part].value = opened[part];
  const {task, maxActive} = form.elements;
  task.value = opened.task ?? '';
  task.parentElement.hidden = opened.task != null;
  dialog.showModal();
  (opened.task == null ? task : maxActive).select();
});

onPress('close', closeRuleForm);

form.addEventListener('submit', async event => {
  event.preventDefault();
  const sent = opened;
  if (sent.pending) return;
  const edited = Object.keys(NO_RULE)
    .map(part => [part, form.elements[part].value.trim() || 'none'])
    .filter(([part, value]) => value !== sent[part])
    .map(([part, value]) => [`tasks[${sent.task ?? form.elements.task.value}].${part}`, value]);
  sent.pending = true;
  const result = edited.length > 0 ? await changeSettings(sent.pool, Object.fromEntries(edited)) : {};
  sent.pending = false;
  if (opened !== sent) return;
  if (!result) show(problem, 'Another change is still under way. Apply this one when that has ended.');
  else if (result.error) show(problem, explain(result.error));
  else closeRuleForm();
});
