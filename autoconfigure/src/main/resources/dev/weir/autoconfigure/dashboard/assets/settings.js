// The selected pool's settings: a form where writing is allowed, and the YAML that would keep a change.
// The server checks every value, so the page and curl give the same answers.

import * as api from './api.js';
import {byId, el, show} from './dom.js';
import {yamlKey} from './format.js';
import {isWeirs} from './overview.js';

const WRITABLE = document.body.dataset.writable === 'true';
const EVERYDAY = ['coreSize', 'maxSize', 'queueCapacity', 'rejectionPolicy', 'keepAlive', 'growth'];
const CHOICES = {
  rejectionPolicy: ['abort', 'caller-runs', 'discard', 'discard-oldest', 'block'],
  growth: ['queue-first', 'threads-first'],
};
const SERVER_KEYS = {
  tomcat: {coreSize: 'min-spare', maxSize: 'max'},
  jetty: {coreSize: 'min', maxSize: 'max'},
};

let pool;
let form;

/** What the user has typed and not yet applied. Every other field follows the pool. */
let edits = new Map();

export function showSettings(latest) {
  const another = latest.name !== pool?.name;
  pool = latest;
  if (another) {
    edits = new Map();
    form = buildForm();
    byId('editor').replaceChildren(form);
    report('');
  }
  refresh();
}

function buildForm() {
  const everyday = EVERYDAY.filter(key => key in pool.settings);
  const rest = pool.changeable.filter(key => !EVERYDAY.includes(key));
  const built = el('form',
    el('div.fields', everyday.map(field)),
    rest.length > 0 && el('details', el('summary', 'More settings'), el('div.fields', rest.map(field))),
    WRITABLE
      ? el('div.actions', el('button.primary', {name: 'apply'}, 'Apply'),
        el('button', {name: 'revert', type: 'button'}, 'Back to configured'))
      : el('p.note', 'Read-only. To change pools here, set ', el('code', 'management.endpoint.executors.access'),
        ' to ', el('code', 'unrestricted'), '.'));
  built.addEventListener('input', ({target}) => {
    edits.set(target.name, target.value);
    refresh();
  });
  built.addEventListener('submit', event => {
    event.preventDefault();
    send(name => api.change(name, changes()));
  });
  built.elements.revert?.addEventListener('click', () => send(api.reset));
  return built;
}

function field(key) {
  const choices = typeof pool.settings[key] === 'boolean' ? ['false', 'true'] : CHOICES[key];
  const attributes = {name: key, disabled: !(WRITABLE && pool.changeable.includes(key))};
  return el('label', el('span', yamlKey(key)), choices
    ? el('select', attributes, choices.map(choice => el('option', choice)))
    : el('input', {...attributes, autocomplete: 'off', spellcheck: 'false'}));
}

function refresh() {
  for (const input of form.querySelectorAll('input, select')) {
    const value = edits.get(input.name) ?? String(pool.settings[input.name]);
    if (input.value !== value) input.value = value;
    const overridden = pool.overridden.includes(input.name);
    input.parentElement.classList.toggle('overridden', overridden);
    input.title = overridden ? `Configured: ${pool.configured[input.name]}` : '';
  }
  if (WRITABLE) {
    form.elements.apply.disabled = Object.keys(changes()).length === 0;
    form.elements.revert.disabled = pool.overridden.length === 0;
  }
  show(byId('permanent'), permanent());
}

function changes() {
  const typed = [...edits].map(([key, value]) => [key, value.trim()]);
  return Object.fromEntries(typed.filter(([key, value]) => value !== String(pool.settings[key])));
}

async function send(request) {
  const sentFrom = form;
  try {
    const {before, after} = await request(pool.name);
    if (form !== sentFrom) return;
    const changed = Object.keys(after).filter(key => after[key] !== before[key]);
    edits = new Map();
    pool = {...pool, settings: after};
    report(changed.map(key => `${yamlKey(key)} ${before[key]} → ${after[key]}`).join(', ') || 'Nothing changed.');
    refresh();
  } catch (error) {
    if (form === sentFrom) report(error.message, error);
  }
}

function report(text, error) {
  byId('outcome').textContent = text;
  byId('outcome').className = error ? 'bad' : 'good';
  for (const input of form.elements) input.ariaInvalid = input.name === error?.field;
}

function permanent() {
  const values = {...Object.fromEntries(pool.overridden.map(key => [key, pool.settings[key]])), ...changes()};
  if (Object.keys(values).length === 0) return null;
  const path = isWeirs(pool) ? ['weir', 'pools', quoted(pool.name)] : ['server', pool.type, 'threads'];
  const keyOf = key => (isWeirs(pool) ? yamlKey(key) : SERVER_KEYS[pool.type]?.[key]);
  const lines = Object.keys(values).filter(keyOf).map(key => `      ${keyOf(key)}: ${quoted(String(values[key]))}`);
  if (pool.builtInCode || lines.length === 0) {
    return el('p.note', 'A change lasts until the next restart. To keep it, change the code that builds this pool.');
  }
  return [
    el('p.note', 'To keep this after a restart:'),
    el('pre', [...path.map((key, depth) => `${'  '.repeat(depth)}${key}:`), ...lines].join('\n')),
  ];
}

const quoted = text => (/^\w[\w+.-]*$/.test(text) ? text : JSON.stringify(text));
