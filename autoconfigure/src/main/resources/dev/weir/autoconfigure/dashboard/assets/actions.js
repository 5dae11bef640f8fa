// Runs the user's writes, one at a time, and tells how each one went.

import * as api from './api.js';
import {byId, el, onPress, show} from './dom.js';
import {differences, listed, time} from './format.js';

const UNKNOWN = 'The change may have been applied all the same: check the pool before you try again.';

/** The write under way: its `pool`, `what` it is, and the writes that were `notSent` because of it. */
let pending;
let readAgain;

/** Sets how the page reads the pools after a write, so that it shows the result together with its effect. */
export function afterEachAction(reader) {
  readAgain = reader;
}

/**
 * Runs `request`, which resolves to what it did. Resolves to `{error}` or `{}`, or at once to null if a write is under way.
 */
export async function act(pool, what, request) {
  if (pending) {
    // The same write again is a double click.
    if (pending.pool !== pool || pending.what !== what) pending.notSent.add(`${pool}: ${what}`);
    showProgress();
    return null;
  }
  const notSent = new Set();
  setPending({pool, what, notSent, began: Date.now()});
  showProgress();
  const progress = setInterval(showProgress, 1000);
  const {text, error} = await request().then(done => ({text: done}), failure => ({text: explain(failure), error: failure}));
  await readAgain();
  clearInterval(progress);
  setPending(undefined);
  report(error ? 'bad' : 'good', {pool, notSent}, text,
    el('span.note', time(Date.now())), el('button.small', {name: 'dismiss-outcome'}, 'Dismiss'));
  return {error};
}

export const changeSettings = (pool, settings, what = listed(settings)) =>
  act(pool, what, async () => describe(await api.change(pool, settings)));

export const describe = ({before, after}) => differences(before, after) || 'The pool has these settings already.';

/** Only a refusal shows that nothing changed. A proxy may give up, or the connection break, after the change. */
export const isRefusal = error => error.status < 500;

export function explain(error) {
  if (isRefusal(error)) return error.message;
  return `${error.status ? error.message : 'No answer came.'} ${UNKNOWN}`;
}

export function clearOutcome() {
  if (!pending) show(byId('outcome'));
}

function setPending(write) {
  pending = write;
  document.body.classList.toggle('busy', write != null);
}

function showProgress() {
  const seconds = Math.round((Date.now() - pending.began) / 1000);
  report('pending', pending, seconds > 0 ? `Waiting for the answer, ${seconds} s` : 'Applying…');
}

function report(tone, {pool, notSent}, text, ...rest) {
  show(byId('outcome'),
    el(`div.bar.${tone}`, el('p', el('strong', `${pool}: `), text), rest),
    [...notSent].map(write => el('div.bar.warn', el('p', el('strong', write), ' was not sent, since another change was under way.'))));
}

onPress('dismiss-outcome', clearOutcome);
