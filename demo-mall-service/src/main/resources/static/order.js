// Keeps the status on an order's page up to date.

import {byId, follow} from './page.js';
import {STATUS} from './status.js';

follow(location.pathname, 1000, order => {
  byId('status').textContent = STATUS[order.status];
});
