// The YAML that would start a pool with the settings that it has now.

import {byId, el, onPress} from './dom.js';
import {yamlKey} from './format.js';
import {isWeirs} from './overview.js';
import {note} from './parts.js';
import {ruleOf} from './rules.js';

const SIZES = ['coreSize', 'maxSize'];

export function howToKeep(pool) {
  if (pool.overridden.length === 0) return null;
  const {path, lines, inCode} = isWeirs(pool) ? forWeir(pool) : forOther(pool);
  const yaml = [...path.map((key, depth) => `${'  '.repeat(depth)}${key}:`), ...lines.map(line => '  '.repeat(path.length) + line)];
  return [
    lines.length > 0 && [
      note(el('button.small.aside', {name: 'copy'}, 'Copy'), 'To keep this after a restart:'),
      el('pre', {id: 'yaml'}, yaml.join('\n')),
    ],
    inCode.length > 0 && note(
      `YAML cannot set ${inCode.map(yamlKey).join(', ')} for this pool. To keep that after a restart, change the code that builds it.`),
  ];
}

function forWeir({name, builtInCode, settings, overridden, taskRules, configuredTaskRules}) {
  if (builtInCode) return {path: [], lines: [], inCode: overridden};
  // At start-up a size that is left out follows the other one, so the two are given together.
  const resized = SIZES.some(key => overridden.includes(key));
  const lines = Object.keys(settings)
    .filter(key => overridden.includes(key) || (resized && SIZES.includes(key)))
    .flatMap(key => (key === 'tasks' ? ruleLines(configuredTaskRules, taskRules) : `${yamlKey(key)}: ${value(settings[key])}`));
  return {path: ['weir', 'pools', readsAsText(name) ? name : JSON.stringify(name)], lines, inCode: []};
}

/** Keys for single names, since configured ones would win over the one-line form. */
function ruleLines(configured, current) {
  return ['tasks:', ...Object.keys({...configured, ...current}).flatMap(name => {
    const [was, is] = [configured, current].map(rules => ruleOf(rules, name));
    const parts = Object.keys(is).filter(part => is[part] !== was[part]).map(part => `    ${yamlKey(part)}: ${is[part]}`);
    return parts.length > 0 ? [`  ${JSON.stringify(`[${name}]`)}:`, ...parts] : [];
  })];
}

/** All of one pool's properties are under the same heading. */
function forOther({properties, settings, overridden}) {
  const keys = overridden.filter(key => key in properties);
  return {
    path: properties[keys[0]]?.split('.').slice(0, -1) ?? [],
    lines: keys.map(key => `${properties[key].split('.').at(-1)}: ${value(settings[key])}`),
    inCode: overridden.filter(key => !keys.includes(key)),
  };
}

// Not navigator.clipboard, which a page on plain HTTP does not have. If the browser refuses, the text is left selected.
onPress('copy', button => {
  getSelection().selectAllChildren(byId('yaml'));
  if (document.execCommand('copy')) button.textContent = 'Copied';
});

const value = setting => (/^\w[\w+.-]*$/.test(setting) ? setting : JSON.stringify(setting));

/** YAML takes 010 for a number, and off for a flag. */
const readsAsText = key => /^[a-z][\w-]*$/i.test(key) && !/^(yes|no|on|off|true|false|null)$/i.test(key);
