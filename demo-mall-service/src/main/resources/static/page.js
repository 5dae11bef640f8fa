// What the shop's scripts share: building nodes, and asking the shop.

const TIMEOUT_MS = 10_000;

export const byId = id => document.getElementById(id);

/** Sets a node's attributes and children. Strings among the children stay text. */
export function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

export const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** Shows a notice, or hides it if the text is empty. */
export function say(id, text) {
  const notice = byId(id);
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = !text;
}

/** The JSON answer, or null if there is none. An error's message is for the visitor; it has a status if the shop answered. */
export async function ask(method, path, body, headers) {
  const response = await fetch(path, {
    method,
    headers: {'Accept': 'application/json', 'Content-Type': 'application/json', ...headers},
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(cause => {
    throw new Error('The shop does not answer. Is it still running?', {cause});
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw Object.assign(new Error(problem.detail ?? `The shop answered ${response.status}.`), {status: response.status});
  }
  return response.status === 204 ? null : response.json();
}

/** Reads a path again and again, and shows each answer that differs. Returns a function that reads it at once. */
export function follow(path, intervalMs, show) {
  let timer;
  let reads = 0;
  let shown;
  async function read() {
    clearTimeout(timer);
    const mine = ++reads;
    const {answer, error} = await ask('GET', path).then(value => ({answer: value}), reason => ({error: reason}));
    if (mine !== reads) return; // A later read has overtaken this one.
    timer = setTimeout(read, intervalMs);
    say('problem', error?.message ?? '');
    if (!error && JSON.stringify(answer) !== shown) {
      shown = JSON.stringify(answer);
      show(answer);
    }
  }
  read();
  return read;
}
