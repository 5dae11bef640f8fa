// The endpoint, which is at this page's own address.

const READ_TIMEOUT_MS = 5000;
const WRITE_TIMEOUT_MS = 60_000;
const ENDPOINT = location.origin + location.pathname.replace(/\/+$/, '');

/** Whether writing is allowed, and the CSRF token for it. The server puts both on the page's body. */
let access = document.body.dataset;

export const canWrite = () => access.writable === 'true';

/** Asks for the page again, since neither write access nor a token need outlive a restart. */
export async function readAccess() {
  const response = await send('', {headers: {Accept: 'text/html'}});
  const {dataset} = new DOMParser().parseFromString(await response.text(), 'text/html').body;
  if (!dataset.writable) throw refusal(response);
  access = dataset;
}

export async function readAll() {
  // The query keeps the JSON apart from the page in the browser's history.
  const {startedAt, executors} = await call('?json');
  return {startedAt, pools: Object.values(executors).map(timed)};
}

export const read = async name => timed(await call(pathOf(name)));

export const readTasks = name => call(`${pathOf(name)}/tasks`);

export const change = (name, settings) =>
  write(pathOf(name), {method: 'POST', body: JSON.stringify(settings), headers: {'Content-Type': 'application/json'}});

export const reset = name => write(pathOf(name), {method: 'DELETE'});

export const cancel = (name, id) => write(`${pathOf(name)}/tasks/${encodeURIComponent(id)}`, {method: 'DELETE'});

const timed = pool => ({...pool, readAt: Date.now() / 1000});

const pathOf = name => `/${name.split('/').map(encodeURIComponent).join('/')}`;

async function write(path, request) {
  const attempt = (header, token) => call(path, {
    ...request,
    headers: {...request.headers, ...(header && {[header]: token})},
    signal: AbortSignal.timeout(WRITE_TIMEOUT_MS),
  });
  try {
    return await attempt(access.csrfHeader, access.csrfToken);
  } catch (error) {
    // Spring Security's set-up for single-page applications wants the cookie's token, not the masked one of the page.
    // So does a Spring Boot Admin server in front of this application.
    const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/);
    if (error.status === 403 && cookie) return attempt(access.csrfHeader || 'X-XSRF-TOKEN', cookie[1]);
    throw error;
  }
}

async function call(path, request = {}) {
  const response = await send(path, {...request, headers: {...request.headers, Accept: 'application/json'}});
  const text = await response.text();
  const body = response.headers.get('Content-Type')?.includes('json') && text ? JSON.parse(text) : null;
  const done = body != null || (request.method === 'DELETE' && !text);
  if (response.ok && !response.redirected && done) return body;
  throw refusal(response, body);
}

const send = (path, request) =>
  fetch(ENDPOINT + path, {cache: 'no-store', signal: AbortSignal.timeout(READ_TIMEOUT_MS), ...request});

/** An error with a `status`. One without it means that no answer came. */
function refusal({status, redirected}, body) {
  const denied = redirected || status === 401 || status === 403;
  const message = denied ? 'Not allowed. If your session has ended, reload the page.' : body?.message;
  return Object.assign(new Error(message || `The server answered ${status}.`), {status, field: body?.field});
}
