// The selected pool's settings, as a form where writing is allowed.
// The server checks every value, so the page and curl give the same answers.
//
// A field is edited while its text differs from the value in force. Only edited fields are sent, and all the others
// follow the pool, so applying never undoes a change that someone else has made.

import {act, describe, isRefusal} from './actions.js';
import * as api from './api.js';
import {byId, el, onPress, show} from './dom.js';
import {listed, yamlKey} from './format.js';
import {note} from './parts.js';
import {ruleList} from './ruleform.js';
import {howToKeep} from './yaml.js';

const EVERYDAY = ['coreSize', 'maxSize', 'queueCapacity', 'rejectionPolicy', 'keepAlive', 'growth', 'adaptive', 'slowTaskAfter'];
const CHOICES = {
  rejectionPolicy: ['abort', 'caller-runs', 'discard', 'discard-oldest', 'block'],
  growth: ['queue-first', 'threads-first'],
};

let pool;
let form;

/** What the form was built from. It is built again only when this changes, which discards what was typed. */
let shape;

export function showSettings(latest) {
  pool = latest;
  const wanted = JSON.stringify([pool.name, Object.keys(pool.settings), pool.changeable, api.canWrite()]);
  if (shape !== wanted) {
    shape = wanted;
    form = buildForm();
    byId('editor').replaceChildren(form);
  }
  for (const input of inputsOf(form)) follow(input, pool.settings[input.name], !isEdited(input));
  showEdits();
  show(byId('rules'), ruleList(pool));
  show(byId('permanent'), howToKeep(pool));
}

function buildForm() {
  const everyday = EVERYDAY.filter(key => key in pool.settings);
  // Pausing has a button of its own. Rules change by name, since all of `tasks` would carry the other names' old values.
  const rest = pool.changeable.filter(key => ![...EVERYDAY, 'paused', 'tasks'].includes(key));
  const built = el('form',
    el('div.fields', everyday.map(field)),
    rest.length > 0 && el('details', el('summary', 'More settings'), el('div.fields', rest.map(field))),
    el('p.note', {id: 'preview'}),
    api.canWrite()
      ? el('div.actions', el('button.primary.writes', {name: 'apply'}, 'Apply'),
        el('button.writes', {name: 'revert', type: 'button'}, 'Back to configured'))
      : note('Read-only. To change pools here, set ', el('code', 'management.endpoint.executors.access'),
        ' to ', el('code', 'unrestricted'), '.'));
  for (const input of inputsOf(built)) follow(input, pool.settings[input.name], true);
  built.addEventListener('input', ({target}) => {
    target.ariaInvalid = null;
    showEdits();
  });
  built.addEventListener('submit', event => {
    event.preventDefault();
    const edited = inputsOf(built).filter(isEdited);
    const settings = valuesOf(edited);
    send(listed(settings), edited, name => api.change(name, settings));
  });
  return built;
}

function field(key) {
  const choices = typeof pool.settings[key] === 'boolean' ? ['false', 'true'] : CHOICES[key];
  const attributes = {name: key, disabled: !(api.canWrite() && pool.changeable.includes(key))};
  return el('label', el('span', yamlKey(key), el('em')), choices
    ? el('select', attributes, choices.map(choice => el('option', choice)))
    : el('input', {...attributes, autocomplete: 'off', spellcheck: 'false'}));
}

const inputsOf = parent => [...parent.querySelectorAll('input, select')];

const valuesOf = inputs => Object.fromEntries(inputs.map(input => [input.name, input.value.trim()]));

const isEdited = input => input.value.trim() !== input.dataset.inForce;

/** Notes the value in force, and if `replace` is set also shows it. Spaces that were typed around it stay. */
function follow(input, value, replace) {
  input.dataset.inForce = value;
  if (replace && isEdited(input)) input.value = value;
}

function showEdits() {
  const inputs = inputsOf(form);
  for (const input of inputs) {
    const overridden = pool.overridden.includes(input.name);
    const remark = isEdited(input) ? ` · now ${input.dataset.inForce}` : overridden && ' · changed';
    show(input.parentElement.querySelector('em'), remark);
    input.title = overridden ? `Configured: ${pool.configured[input.name]}` : '';
  }
  const edits = listed(valuesOf(inputs.filter(isEdited)));
  show(form.querySelector('#preview'), edits && ['Apply will send ', el('strong', edits), '.']);
  if (api.canWrite()) {
    form.elements.apply.disabled = !inputs.some(isEdited);
    form.elements.revert.disabled = pool.overridden.length === 0;
  }
}

/**
 * Afterwards `inputs` show the pool's values, except where the user has typed on meanwhile. Only a value that was refused
 * stays, to be corrected. One whose answer was lost would otherwise go out again with the next change.
 */
async function send(what, inputs, request) {
  const {name} = pool;
  const all = inputsOf(form);
  const sent = new Map(inputs.map(input => [input, input.value]));
  const showValues = valueOf => sent.forEach((text, input) => follow(input, valueOf(input), input.value === text));
  const result = await act(name, what, async () => {
    const change = await request(name).catch(error => {
      if (!isRefusal(error)) showValues(input => input.dataset.inForce);
      throw error;
    });
    showValues(input => change.after[input.name]);
    return describe(change);
  });
  if (!result) return;
  for (const input of all) {
    const refused = input.name === result.error?.field;
    input.ariaInvalid = refused ? 'true' : null;
    if (refused) input.closest('details')?.setAttribute('open', '');
  }
}

onPress('revert', () => send('Back to configured', inputsOf(form), api.reset));
