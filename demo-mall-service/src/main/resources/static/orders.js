// The order form, and the list of the latest orders.

import {ask, byId, el, follow, say} from './page.js';
import {STATUS} from './status.js';

const LABELS = {customer: 'Customer', skuId: 'Product', quantity: 'Quantity'};
const DOUBLE_CLICK_MS = 1000;

function showOrders(orders) {
  const rows = orders.map(order => [
    el('a', {href: `/orders/${order.id}`}, order.id),
    order.customer,
    el('a', {href: `/products/${order.skuId}`}, order.skuId),
    order.quantity,
    STATUS[order.status],
  ]).map(cells => el('tr', {}, ...cells.map(cell => el('td', {}, cell))));
  byId('orders').replaceChildren(...rows.length > 0 ? rows : [el('tr', {}, el('td', {colspan: 5}, 'None yet.'))]);
}

const refresh = follow('/orders', 1000, showOrders);

function answer(tone, text) {
  byId('answer').className = `notice ${tone}`;
  say('answer', text);
}

/** The shop's errors name a field as its JSON does. */
const inFormWords = message => message.replace(/(?<=^|; )(customer|skuId|quantity)\b/g, field => LABELS[field]);

// The shop saves one order for each key. So the key changes only when the visitor can mean a new order: when she edits the
// form, or has had time to see that her order is saved. After no answer it stays, and she can safely send the order again.
let key;
let renewal;

function renewKey() {
  clearTimeout(renewal);
  key = crypto.getRandomValues(new Uint32Array(4)).join('-');
}

renewKey();
byId('order').addEventListener('input', renewKey);

byId('order').addEventListener('submit', async event => {
  event.preventDefault();
  clearTimeout(renewal);
  const {customer, skuId, quantity} = event.target.elements;
  const button = event.target.querySelector('button');
  button.disabled = true;
  try {
    const order = await ask('POST', '/orders',
      {customer: customer.value, skuId: skuId.valueAsNumber, quantity: quantity.valueAsNumber}, {'Idempotency-Key': key});
    answer('good', `Order ${order.id} is saved.`);
    renewal = setTimeout(renewKey, DOUBLE_CLICK_MS);
  } catch (error) {
    answer('bad', error.status ? inFormWords(error.message) : 'The shop did not answer. Try again: it saves this order only once.');
  } finally {
    button.disabled = false;
    refresh();
  }
});
