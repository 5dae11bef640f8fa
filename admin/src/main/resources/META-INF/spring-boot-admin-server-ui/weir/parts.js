// What the views are built from. They are render functions for Admin's own Vue, so nothing needs compiling.

import {time} from './format.js';

export const {h, nextTick, onUnmounted, reactive, ref, resolveComponent, shallowRef} = globalThis.Vue;

export const link = (query, text) => h(resolveComponent('router-link'), {to: {name: 'weir', query}}, () => text);

/** To the instance's own dashboard, through Admin. The address is relative to the base that Admin's page declares. */
export const instanceLink = ({id, name}, pool) =>
  h('a', {href: `instances/${id}/actuator/executors?running#${encodeURIComponent(pool)}`}, name);

export const panel = (id, title, ...content) => h('section', {id: `weir-${id}`, key: id}, [h('h2', title), ...content]);

export const note = text => h('p', {class: 'weir-note'}, text);

export const badge = (text, tone) => h('span', {class: ['weir-badge', `weir-${tone}`]}, text);

export const table = (headings, rows) => h('div', {class: 'weir-scroll'}, h('table', [
  h('thead', h('tr', headings.map(heading => h('th', {scope: 'col'}, heading)))),
  h('tbody', rows),
]));

export const row = (key, heading, cells, attributes) => h('tr', {key, ...attributes}, [
  h('th', {scope: 'row'}, [heading]),
  ...cells.map(cell => h('td', [cell])),
]);

/** Says how fresh the figures of a poll are. */
export function freshness({readAt, error}) {
  const last = readAt && `Read at ${time(readAt)}.`;
  return error
    ? h('p', {id: 'weir-error', class: 'weir-bad', role: 'alert'}, `The Admin server gave no figures: ${error}. ${last ?? ''}`)
    : note(last ?? 'Reading…');
}
