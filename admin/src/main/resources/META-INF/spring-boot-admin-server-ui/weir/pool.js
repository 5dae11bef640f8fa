// One pool across the instances of its application.

import {read} from './api.js';
import {ChangeForm} from './change.js';
import {driftedKeys, overriddenKeys, valuesOf} from './drift.js';
import {extend, figuresOf, total, WINDOW_SECONDS} from './figures.js';
import {count, duration, instances, rate, time, yamlKey} from './format.js';
import {percentile} from './histogram.js';
import {standsOut} from './outliers.js';
import {badge, freshness, h, instanceLink, note, panel, row, shallowRef, table} from './parts.js';
import {poll} from './poll.js';
import {rulesPanel} from './rule.js';

const COLUMNS = {
  'Active': figures => count(figures.active),
  'Threads': figures => count(figures.threads),
  'Queued': figures => count(figures.queued),
  'Submitted': figures => count(figures.submitted),
  'Succeeded/s': figures => rate(figures.succeeded),
  'Failed/s': figures => rate(figures.failed),
  'Refused/s': figures => rate(figures.refused),
  'Wait p50': figures => duration(percentile(figures.wait, 0.5)),
  'Wait p99': figures => duration(percentile(figures.wait, 0.99)),
  'Run p50': figures => duration(percentile(figures.run, 0.5)),
  'Run p99': figures => duration(percentile(figures.run, 0.99)),
};

export const Pool = {
  props: ['application', 'pool'],

  setup(props) {
    const answers = shallowRef([]);
    const status = poll(async () => {
      const at = performance.now() / 1000;
      const earlier = new Map(answers.value.map(({id, readings}) => [id, readings]));
      answers.value = (await read(props.application, props.pool)).map(answer => {
        if (answer.problem) return answer;
        const readings = extend(earlier.get(answer.id) ?? [], {at, pool: answer.body});
        return {...answer, pool: answer.body, readings, figures: figuresOf(readings)};
      });
    });

    return () => {
      const members = answers.value.filter(answer => answer.pool);
      return h('div', [
        freshness(status),
        answers.value.length > 0 && figuresPanel(answers.value, members, props.pool),
        members.length > 0 && h('div', {class: 'weir-pair'}, [findingsPanel(members, props.pool), driftPanel(members)]),
        rulesPanel(members),
        // Always there, so that what was typed and the last results outlast an outage.
        h(ChangeForm, {key: 'change', application: props.application, pool: props.pool, members}),
      ]);
    };
  },
};

function figuresPanel(answers, members, poolName) {
  const cells = figures => Object.values(COLUMNS).map(column => column(figures));
  const othersThan = member => members.filter(other => other !== member).map(other => other.figures);
  const outliers = new Map(members
    .map(member => [member, standsOut(member.figures, othersThan(member))])
    .filter(([, reasons]) => reasons.length > 0));

  const instanceRow = answer => (answer.problem
    ? h('tr', {key: answer.id, class: 'weir-bad'}, [
      h('th', {scope: 'row'}, instanceLink(answer, poolName)),
      h('td', {colspan: Object.keys(COLUMNS).length + 1, class: 'weir-text'}, answer.problem)])
    : row(answer.id, instanceLink(answer, poolName),
      [marks(answer.pool), ...cells(answer.figures)], {class: {'weir-warn': outliers.has(answer)}}));

  return panel('instances', 'Instances',
    [...outliers].map(([member, reasons]) => h('p', {class: 'weir-outlier'},
      [badge('outlier', 'warn'), instanceLink(member, poolName), `: ${reasons.join('; ')}.`])),
    table(['Instance', 'State', ...Object.keys(COLUMNS)], [
      row('total', `Total (${members.length} of ${answers.length})`,
        ['', ...cells(total(members.map(member => member.figures)))], {class: 'weir-total'}),
      ...answers.map(instanceRow),
    ]),
    note(`Rates and percentiles cover up to the last ${WINDOW_SECONDS} seconds, from when you opened this page.`));
}

/** A pause shows from the setting, which changes at once, while its finding comes and goes a moment later. */
const marks = ({state, settings, findings}) => [
  state !== 'running' && badge(state, 'warn'),
  settings.paused === true && badge('paused', 'warn'),
  ...findings.filter(({kind}) => kind !== 'paused').map(({kind}) => badge(kind, 'bad')),
];

function findingsPanel(members, poolName) {
  const all = members.flatMap(({id, name, pool}) => pool.findings.map(finding => ({...finding, id, name})));
  const articles = [...new Set(all.map(finding => finding.kind))].sort().map(kind => {
    const findings = all.filter(finding => finding.kind === kind);
    const holders = new Set(findings.map(finding => finding.name));
    return h('article', {key: kind}, [
      h('h3', [badge(kind, 'bad'), `on ${holders.size} of ${instances(members.length)}`]),
      ...findings.map(found => h('p', {key: found.id},
        [instanceLink(found, poolName), ` since ${time(found.since)}: ${found.evidence}`])),
      ...[...new Set(findings.map(finding => finding.advice))].map(note),
    ]);
  });
  return panel('findings', 'Findings', articles.length > 0 ? articles : note(`None on ${instances(members.length)}.`));
}

function driftPanel(members) {
  const keys = driftedKeys(members);
  const holder = key => ({name, pool}) => (pool.overridden.includes(key) ? `${name} (changed from ${pool.configured[key]})` : name);
  const overridden = overriddenKeys(members).map(({key, holders}) => `${yamlKey(key)} on ${holders.length}`);
  return panel('drift', 'Drift', keys.length === 0
    ? note(`No setting differs on ${instances(members.length)}.`)
    : table(['Setting', 'Value', 'On'], keys.flatMap(key => valuesOf(members, key).map(({value, holders}, rank) =>
      row(`${key} ${value}`, rank === 0 ? yamlKey(key) : '', [value, holders.map(holder(key)).join('\n')], {class: {'weir-more': rank > 0}})))),
  overridden.length > 0 && note(`Changed at run time, so lost at a restart: ${overridden.join(', ')}.`));
}
