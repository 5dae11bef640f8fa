// Reads the endpoint once a second while the page is in view. The address's fragment names the selected pool.

import * as api from './api.js';
import {showCharts} from './charts.js';
import {showDetail} from './detail.js';
import {byId} from './dom.js';
import {time} from './format.js';
import {record, samplesOf} from './history.js';
import {inOrder, showOverview} from './overview.js';
import {showSettings} from './settings.js';

const PERIOD_MS = 1000;

let pools = [];
let firstChoice;
let lastRead;

function selected() {
  firstChoice ??= inOrder(pools)[0]?.name;
  const named = pools.find(pool => `#${encodeURIComponent(pool.name)}` === location.hash);
  return named ?? pools.find(pool => pool.name === firstChoice) ?? pools[0];
}

async function poll() {
  const started = Date.now();
  try {
    if (!document.hidden) await read();
  } catch (error) {
    byId('connection').textContent = lastRead ? `Last seen ${time(lastRead)}` : 'No answer';
    byId('connection').title = error.message;
    document.body.classList.add('stale');
  }
  setTimeout(poll, Math.max(PERIOD_MS / 4, started + PERIOD_MS - Date.now()));
}

async function read() {
  const name = selected()?.name;
  const [all, detail] = await Promise.all([api.readAll(), name && api.read(name).catch(ifNotGone)]);
  lastRead = Date.now();
  pools = all.map(pool => (pool.name === detail?.name ? detail : pool));
  pools.forEach(pool => record(pool, lastRead / 1000));
  byId('connection').textContent = 'Live';
  byId('connection').title = '';
  document.body.classList.remove('stale');
  await select();
}

function ifNotGone(error) {
  if (error.status !== 404) throw error;
}

/** A pool that was not selected when it was last read lacks its detail, which is worth a request of its own. */
async function select() {
  const pool = selected();
  if (pool?.waitTime && !pool.diagnosis) Object.assign(pool, await api.read(pool.name).catch(() => ({})));
  render();
}

function render() {
  const pool = selected();
  showOverview(pools, pool?.name);
  byId('empty').hidden = pool != null;
  byId('pool').hidden = pool == null;
  if (pool) {
    document.title = `${pool.name} · Weir`;
    showDetail(pool);
    showCharts(pool, samplesOf(pool.name));
    showSettings(pool);
  }
}

addEventListener('hashchange', select);
byId('filter').addEventListener('input', render);
poll();
