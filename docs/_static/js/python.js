// The page's side of worker.js. Python starts at the first question, and again after a failure.
// It takes one question at a time.
const python = (() => {
  const MAX_SECONDS = 90;
  const address = new URL("worker.js", document.currentScript.src);
  let queue = []; // The first is the one that the worker has.
  let worker = null;
  let isReady = false;
  let loading = {};
  let timer;

  function stop(reason) {
    clearTimeout(timer);
    worker?.terminate();
    [worker, isReady, loading] = [null, false, {}];
    for (const { reject } of queue.splice(0)) reject(new Error(reason));
  }

  function fail(cause) {
    const what = isReady ? "Python stopped" : "Python could not be loaded";
    stop(`${what}: ${cause}. You can try again, and the rest of the page works without it.`);
  }

  function report() {
    const { loaded = 0, total } = loading;
    const size = total ? ` (${Math.round(total / 1e6)} MB)` : "";
    for (const { onProgress } of queue) {
      if (isReady) onProgress("Working…");
      else if (loaded >= total) onProgress("Starting Python…");
      else onProgress(`Loading Python${size}…`, loaded / (total ?? 1));
    }
  }

  function sendNext() {
    clearTimeout(timer);
    if (!queue.length) return;
    timer = setTimeout(fail, 1000 * MAX_SECONDS, `it had no answer after ${MAX_SECONDS} seconds`);
    worker.postMessage(queue[0].question);
  }

  function receive({ data }) {
    if ("failure" in data) return fail(data.failure.replace(/\.$/, ""));
    if ("loaded" in data) loading = data;
    else {
      if (isReady) queue.shift().resolve(data.html);
      isReady = true;
      sendNext();
    }
    report();
  }

  function start() {
    if (address.protocol === "file:") {
      return fail("a page that is opened as a file cannot start it. Run python -m http.server in the site's folder");
    }
    worker = new Worker(address, { type: "module" });
    worker.onmessage = receive;
    worker.onerror = (event) => fail(event.message ?? "its script did not arrive");
  }

  // The HTML that a job of docs/jobs gives. onProgress takes a text and, if known, a fraction.
  // A question replaces any of the same asker's that is still waiting.
  function ask(asker, job, fields, onProgress) {
    return new Promise((resolve, reject) => {
      queue = queue.filter((entry, n) => entry.asker !== asker || (isReady && n === 0));
      queue.push({ asker, question: { job, fields }, resolve, reject, onProgress });
      if (!worker) start();
      else if (isReady && queue.length === 1) sendNext();
      report();
    });
  }

  return { ask, stop };
})();
