// The front page's buttons.

import {ask, byId, follow, say} from './page.js';
import {showReport} from './report.js';

const choices = [...document.querySelectorAll('.cards button')].map(button => button.dataset);

/** Once an incident is over, its panel offers the one after it. */
function offerNext(report) {
  const next = choices[choices.findIndex(choice => choice.incident === report?.incident.name) + 1];
  byId('next').hidden = !next || report?.state === 'RUNNING';
  if (next) {
    byId('next').dataset.incident = next.incident;
    byId('next').textContent = `Next: ${next.title}`;
  }
}

const refresh = follow('/incident', 500, report => {
  showReport(report);
  offerNext(report);
});

/** Sends a button's request, and returns whether the shop took it. */
async function press(button, method, body) {
  button.disabled = true;
  try {
    await ask(method, '/incident', body);
    await refresh();
    return true;
  } catch (error) {
    say('problem', error.message);
    return false;
  } finally {
    button.disabled = false;
  }
}

/** The first click of a double click moves the page, so the second may land on another button. */
function onSingleClick(button, action) {
  button.addEventListener('click', event => {
    if (event.detail <= 1) action();
  });
}

for (const button of document.querySelectorAll('[data-incident]')) {
  onSingleClick(button, async () => {
    if (await press(button, 'POST', {name: button.dataset.incident})) {
      byId('run').focus({preventScroll: true});
      byId('run').scrollIntoView();
    }
  });
}

onSingleClick(byId('stop'), () => press(byId('stop'), 'DELETE'));
