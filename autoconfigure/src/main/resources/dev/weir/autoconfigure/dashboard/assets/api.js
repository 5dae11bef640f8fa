// The endpoint, which is at this page's own address.

const PATIENCE_MS = 5000;
const {csrfHeader, csrfToken} = document.body.dataset;

// The query keeps the JSON apart from the page in the browser's history.
export const readAll = async () => Object.values((await call('?json')).executors);

export const read = name => call(pathOf(name));

export const change = (name, settings) => write(name, {method: 'POST', body: JSON.stringify(settings)});

export const reset = name => write(name, {method: 'DELETE'});

async function write(name, request) {
  const send = token => call(pathOf(name), request, csrfHeader ? {[csrfHeader]: token} : {});
  try {
    return await send(csrfToken);
  } catch (error) {
    // Spring Security's set-up for single-page applications wants the cookie's token, not the masked one of the page.
    const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/);
    if (error.status === 403 && cookie) return send(cookie[1]);
    throw error;
  }
}

const pathOf = name => `/${name.split('/').map(encodeURIComponent).join('/')}`;

async function call(path, request = {}, headers = {}) {
  const response = await fetch(location.origin + location.pathname + path, {
    ...request,
    headers: {...headers, Accept: 'application/json', ...(request.body && {'Content-Type': 'application/json'})},
    cache: 'no-store',
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const refused = response.redirected || response.status === 401 || response.status === 403;
  const message = refused ? 'Not allowed. If your session has ended, reload the page.' : body?.message;
  throw Object.assign(new Error(message || `The server answered ${response.status}`), {
    status: response.status,
    field: body?.field,
  });
}
