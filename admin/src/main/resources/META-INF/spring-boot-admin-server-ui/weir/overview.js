// Every pool of one application, added up over its instances.

import {readAll} from './api.js';
import {driftedKeys} from './drift.js';
import {sum} from './figures.js';
import {count, yamlKey} from './format.js';
import {badge, freshness, h, link, panel, row, shallowRef, table} from './parts.js';
import {poll} from './poll.js';

export const Overview = {
  props: ['application'],

  setup(props) {
    const answers = shallowRef([]);
    const status = poll(async () => answers.value = await readAll(props.application));
    return () => h('div', [
      freshness(status),
      panel('pools', 'Pools',
        answers.value.filter(answer => answer.problem)
          .map(({name, problem}) => h('p', {class: 'weir-bad'}, `${name} is left out. ${problem}`)),
        table(['Pool', 'Findings', 'Instances', 'Active', 'Threads', 'Queued', 'Drift'],
          poolsIn(answers.value).map(pool => poolRow(props.application, pool, answers.value.length)))),
    ]);
  },
};

/** Those with findings first. */
function poolsIn(answers) {
  const pools = new Map();
  for (const {name: instance, body} of answers) {
    for (const [name, pool] of Object.entries(body?.executors ?? {})) {
      pools.set(name, [...pools.get(name) ?? [], {name: instance, pool}]);
    }
  }
  return [...pools]
    .map(([name, members]) => ({name, members, kinds: kindsIn(members)}))
    .sort((one, other) => Math.sign(other.kinds.size) - Math.sign(one.kinds.size) || one.name.localeCompare(other.name));
}

/** How many instances have each kind of finding. */
function kindsIn(members) {
  const kinds = new Map();
  for (const {pool} of members) {
    new Set(pool.findings.map(finding => finding.kind)).forEach(kind => kinds.set(kind, (kinds.get(kind) ?? 0) + 1));
  }
  return kinds;
}

function poolRow(application, {name, members, kinds}, registered) {
  const added = value => count(sum(members.map(({pool}) => value(pool))));
  return row(name, link({application: application.name, pool: name}, name), [
    [...kinds].map(([kind, number]) => badge(`${kind} on ${number}`, 'bad')),
    `${members.length} of ${registered}`,
    added(pool => pool.threads.active),
    added(pool => pool.threads.size),
    added(pool => pool.queue.size),
    driftedKeys(members).map(key => badge(yamlKey(key), 'warn')),
  ]);
}
