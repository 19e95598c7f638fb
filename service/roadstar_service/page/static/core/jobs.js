// Running a job that asks the server, whose latest answer is the only one that matters.

import { PassingError } from "./api.js";
import { reportError } from "./messages.js";

const PATIENCE_MS = 400;
const RETRY_MS = 2000;

/**
 * A function that starts `job(signal)`. One run goes at a time, and calls that come meanwhile become one, so a drag
 * never queues requests. A run that keeps them waiting is cancelled, and one that meets an outage is tried again.
 */
export function latestOnly(name, job) {
  let running = null;
  let isWanted = false;
  let retry;

  async function run() {
    clearTimeout(retry);
    isWanted = false;
    running = new AbortController();
    try {
      await job(running.signal);
      reportError(name);
    } catch (error) {
      if (!running.signal.aborted) fail(error);
    }
    running = null;
    if (isWanted) run();
  }

  function fail(error) {
    const isPassing = error instanceof PassingError;
    reportError(name, isPassing ? `${error.message} The page keeps trying.` : error.message);
    if (isPassing) retry = setTimeout(run, RETRY_MS);
  }

  return () => {
    if (!running) return run();
    const outdated = running;
    if (!isWanted) setTimeout(() => outdated.abort(), PATIENCE_MS);
    isWanted = true;
  };
}
