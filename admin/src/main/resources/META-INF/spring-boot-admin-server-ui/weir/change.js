// Sends one change to all instances, and shows what each made of it. The fields are the endpoint's `changeable`, and
// each instance checks the values itself, so a new setting needs no change here.

import {change, reset} from './api.js';
import {valuesOf} from './drift.js';
import {instances, listed, time, yamlKey} from './format.js';
import {badge, h, nextTick, note, panel, ref, row, shallowRef, table} from './parts.js';
import {ruleFields, unseenHint, withRule} from './rule.js';

export const ChangeForm = {
  props: ['application', 'pool', 'members'],

  setup(props) {
    // A field is empty until the user fills it, so a change never carries an old value over somebody else's change.
    const typed = ref({});
    const sending = ref(false);
    const report = shallowRef();
    const resultsElement = ref();

    const changes = () => withRule(Object.fromEntries(Object.entries(typed.value)
      .map(([key, text]) => [key, text.trim()])
      .filter(([, text]) => text !== '')));

    /** `values` are those of the fields that the request carries. */
    async function send(request, values) {
      if (sending.value) return;
      sending.value = true;
      report.value = undefined;
      const outcome = await request(props.application, props.pool)
        .then(results => ({results, at: Date.now()}), error => ({error: error.message}));
      // Values that no instance took stay, to be corrected. Any others would go out again with the next change.
      const stay = values && outcome.results?.every(isRefusal);
      if (!stay) typed.value = {};
      report.value = {...outcome, unfinished: !stay && !outcome.results?.every(result => result.body) && values};
      sending.value = false;
      await nextTick();
      resultsElement.value?.scrollIntoView({block: 'nearest'});
    }

    function onSubmit(event) {
      event.preventDefault();
      send((application, pool) => change(application, pool, changes()), {...typed.value});
    }

    function onReset() {
      // It is next to Apply, and undoes other people's changes too.
      if (confirm(`Undo every change made at run time to '${props.pool}', on all instances?`)) send(reset);
    }

    function preview() {
      const name = typed.value.taskName?.trim();
      const hint = name && unseenHint(props.members, name);
      const text = listed(changes());
      return h('div', {id: 'weir-preview'}, [
        text && h('p', ['Apply will send ', h('b', text), '.']),
        hint && h('p', {class: 'weir-warn'}, hint),
      ]);
    }

    const fillAgain = values => values
      && h('button', {name: 'again', onClick: () => typed.value = {...values}}, 'Put these values back in the form');

    const bind = key => ({
      'name': key,
      'value': typed.value[key] ?? '',
      'onInput': event => typed.value[key] = event.target.value,
      'aria-invalid': Boolean(typed.value[key]) && report.value?.results?.some(result => result.field === key),
    });

    function field(key) {
      const now = valuesOf(props.members, key).map(({value}) => value).join(' or ');
      const attributes = bind(key);
      const isFlag = props.members.some(({pool}) => typeof pool.settings[key] === 'boolean');
      return h('label', {key}, [yamlKey(key), isFlag
        ? h('select', attributes, [h('option', {value: ''}, `leave as ${now}`), h('option', 'true'), h('option', 'false')])
        : h('input', {...attributes, placeholder: now, autocomplete: 'off', spellcheck: false})]);
    }

    return () => {
      const keys = [...new Set(props.members.flatMap(({pool}) => pool.changeable))];
      const all = instances(props.application.instances.length);
      return panel('change', 'Change all instances',
        keys.length === 0 ? note('No instance has reported a setting that can change.') : h('form', {onSubmit},
          h('fieldset', {disabled: sending.value}, [
            h('div', {class: 'weir-fields'}, keys.filter(key => key !== 'tasks').map(field)),
            keys.includes('tasks') && ruleFields(props.members, typed.value, bind),
            preview(),
            h('button', {name: 'apply', disabled: Object.keys(changes()).length === 0}, `Apply to ${all}`),
            h('button', {name: 'reset', type: 'button', onClick: onReset}, 'Back to configured'),
            note('A change lasts until an instance restarts, and a new instance does not get it.'),
          ])),
        h('div', {id: 'weir-results', role: 'status', ref: resultsElement},
          sending.value ? `Waiting for ${all}…` : [report.value && summary(report.value), fillAgain(report.value?.unfinished)]));
    };
  },
};

/** Only a 4xx proves that nothing changed: a request may arrive and its answer be lost. */
const isRefusal = ({status}) => status >= 400 && status < 500;

function summary({results, at, error}) {
  if (error) return h('p', {class: 'weir-bad'}, `The Admin server did not confirm the change: ${error}. Check the values above.`);
  const applied = results.filter(result => result.body).length;
  return [
    h('h3', {class: applied === results.length ? 'weir-good' : 'weir-bad'},
      `Applied on ${applied} of ${instances(results.length)}, at ${time(at)}`),
    table(['Instance', 'Result', 'Detail'], results.map(result => row(result.id, result.name, describe(result)))),
  ];
}

function describe({body, status, problem}) {
  if (!body) {
    return isRefusal({status})
      ? [badge('refused', 'bad'), problem]
      : [badge('not confirmed', 'bad'), `${problem} Check its settings once it answers.`];
  }
  const {before, after} = body;
  const changed = Object.keys(after).filter(key => after[key] !== before[key]);
  return changed.length > 0
    ? [badge('changed', 'good'), changed.map(key => `${yamlKey(key)} ${before[key]} → ${after[key]}`).join(', ')]
    : [badge('unchanged', 'good'), 'It already had these values.'];
}
