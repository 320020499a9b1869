// The worker behind client.js. It starts Pyodide with NumPy and the package, and then answers calls in turn.
const RUNTIME = new URL("../runtime/", import.meta.url).href;
const VERSION = location.search;

// Pyodide fetches its own files and reports no progress, so every fetch is counted here.
const plainFetch = self.fetch;
const failures = Promise.withResolvers(); // after some failed fetches, Pyodide would wait for ever
let downloaded = 0;
self.fetch = async (address) => {
  const response = plainFetch(address + VERSION);
  response.then((arriving) => count(arriving.clone())).catch(failures.reject);
  return response;
};

async function count(response) {
  if (!response.ok) throw new Error(`${response.url} is missing`);
  const reader = response.body.getReader();
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    downloaded += piece.value.length;
    postMessage({ kind: "downloaded", value: downloaded });
  }
}

async function start() {
  const archives = ["numpy.zip", "companion.zip"].map(async (name) => (await fetch(RUNTIME + name)).arrayBuffer());
  const { loadPyodide } = await import(`${RUNTIME}pyodide.mjs${VERSION}`);
  const { default: createPyodideModule } = await import(`${RUNTIME}pyodide.asm.mjs${VERSION}`);
  const env = { TQDM_DISABLE: "1" }; // the page shows progress itself
  const pyodide = await loadPyodide({ indexURL: RUNTIME, packageBaseUrl: RUNTIME, createPyodideModule, env });
  self.fetch = plainFetch;
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(await archive, "zip", { extractDir });
  return pyodide.pyimport("companion.calling").call;
}

const starting = Promise.race([start(), failures.promise]);

self.onmessage = async ({ data: { number, target, argument } }) => {
  const send = (kind, value) => postMessage({ kind, number, value });
  let call;
  try {
    call = await starting;
  } catch (error) {
    return send("crash", `Python could not be loaded (${error.message}). Check the connection, and try again.`);
  }
  try {
    call(target, argument, send);
  } catch (error) {
    send("crash", `Python crashed (${error.message}). It may have run out of memory. The next run starts it afresh.`);
  }
};
