// Calls the package from a page. Python runs in a worker, so the page stays alive and an endless loop can be ended.
{
  const runtime = JSON.parse(document.getElementById("python-runtime")?.textContent ?? "null");
  const NOT_LOADED = "Python could not be loaded. Check the connection, and try again.";

  function obstacle() {
    if (!runtime) return "This copy of the book was built without npm, so Python cannot run in its pages.";
    if (location.protocol !== "file:") return null;
    return "Python cannot run in a page that was opened as a file. Run “make serve”, and open the address that it prints.";
  }

  window.book.Python = class {
    static obstacle = obstacle(); // why Python cannot run here, in a sentence for the reader, or null
    static megabytes = runtime?.megabytes;
    static version = runtime?.version;

    #worker = null;
    #calls = new Map(); // those not yet answered, by number
    #count = 0;
    isReady = false; // whether Python has started

    // Runs `target(argument, report)` in Python, with JSON in and out. The first call loads Python: it gives
    // `onLoading` the part downloaded, and then calls `onStart`. Calls take turns.
    call(target, argument, { onLoading, onStart, onReport } = {}) {
      return new Promise((resolve, reject) => {
        if (this.constructor.obstacle) throw new Error(this.constructor.obstacle);
        this.#worker ??= this.#newWorker();
        const number = this.#count++;
        this.#calls.set(number, { resolve, reject, onLoading, onStart, onReport });
        this.#worker.postMessage({ number, target, argument: JSON.stringify(argument) });
      });
    }

    // Ends Python at once. Unanswered calls fail with an AbortError, and the next call starts afresh.
    stop() {
      this.#end(new DOMException("Stopped.", "AbortError"));
    }

    #end(reason) {
      this.#worker?.terminate();
      this.#worker = null;
      this.isReady = false;
      for (const call of this.#calls.values()) call.reject(reason);
      this.#calls.clear();
    }

    #newWorker() {
      const address = `${window.book.root}_static/python/worker.mjs?version=${runtime.version}`;
      const worker = new Worker(address, { type: "module" });
      const isCurrent = () => worker === this.#worker; // one that was stopped may still send a message or an error
      worker.onmessage = ({ data }) => isCurrent() && this.#receive(data);
      worker.onerror = () => isCurrent() && this.#end(new Error(NOT_LOADED));
      return worker;
    }

    #receive({ kind, number, value }) {
      const call = this.#calls.get(number);
      switch (kind) {
        case "downloaded":
          return this.#calls.forEach((each) => each.onLoading?.(Math.min(value / runtime.bytes, 1)));
        case "started":
          this.isReady = true;
          return call.onStart?.();
        case "report":
          return call.onReport?.(JSON.parse(value));
        case "result":
          this.#calls.delete(number);
          return call.resolve(JSON.parse(value));
        case "error":
          this.#calls.delete(number);
          return call.reject(new Error(value));
        case "crash":
          return this.#end(new Error(value));
      }
    }
  };
}
