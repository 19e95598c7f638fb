// Talking to the service. Addresses are relative, so the page works behind a path prefix.

const TIMEOUT_MS = 15_000;
const apiKey = new URLSearchParams(location.search).get("api_key");

/** One that asking again may cure. */
export class PassingError extends Error {}

/** The body of the reply. `signal` cancels the request, and `read` names the method that reads the body. */
async function send(path, body, { signal, timeoutMs = TIMEOUT_MS, read = "json" } = {}) {
  const headers = { ...(body && { "Content-Type": "application/json" }), ...(apiKey && { "X-API-Key": apiKey }) };
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
  const timeout = AbortSignal.timeout(timeoutMs);
  let reply;
  try {
    reply = await fetch(path, { ...request, signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
    if (reply.ok) return await reply[read]();
  } catch {
    signal?.throwIfAborted();
    throw new PassingError(timeout.aborted ? "The server has not answered yet." : "The server cannot be reached.");
  }
  throw await refusal(reply);
}

async function refusal(reply) {
  if (reply.status === 401) {
    return new Error("This server needs a valid API key. Add ?api_key=YOUR_KEY to the address, before any #.");
  }
  const problem = await reply.json().catch(() => null);
  const detail = problem?.detail ?? `The server answered with status ${reply.status}.`;
  const isPassing = reply.status >= 500 || [408, 429].includes(reply.status);
  return Object.assign(isPassing ? new PassingError(detail) : new Error(detail), { code: problem?.code });
}

export const get = (path, parameters, options) =>
  send(parameters ? `${path}?${new URLSearchParams(parameters)}` : path, undefined, options);
export const post = send;

/** The milliseconds from sending a request to the start of its reply, however busy the page is meanwhile. */
export async function timePost(path, body, options) {
  performance.clearResourceTimings();
  const started = performance.now();
  await post(path, body, options);
  const entry = performance.getEntriesByName(new URL(path, location.href).href).at(-1);
  return entry?.requestStart ? entry.responseStart - entry.requestStart : performance.now() - started;
}

/** The key stays out of it, since such commands get pasted into chats and tickets. */
export function asCurl(path, body) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  return [
    `curl ${quoted(new URL(path, location.href).href)}`,
    "-H 'Content-Type: application/json'",
    ...(apiKey ? ['-H "X-API-Key: $API_KEY"'] : []),
    `-d ${quoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");
}
