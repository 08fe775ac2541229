// Keeps slow work in order: a late answer never shows, and a second click does nothing.

// Returns a function that aborts the request before, and gives the signal for the next.
export function makeLatest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

// Wraps async work so that calls are ignored while it runs.
export function once(work) {
  let isRunning = false;
  return async (...values) => {
    if (isRunning) return;
    isRunning = true;
    try {
      return await work(...values);
    } finally {
      isRunning = false;
    }
  };
}
