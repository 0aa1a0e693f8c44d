// HTML that Python worked out when the site was built. Its file is loaded on first use.
const loadedStates = new Map();

async function readStates(src) {
  const script = Object.assign(document.createElement("script"), { src });
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error("The pictures could not be loaded. Try again."));
    document.head.append(script);
  });
  const packed = new Blob([Uint8Array.from(atob(script.states), (c) => c.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// An index, and the states that its numbers point to. A failure is not remembered.
function statesOf({ dataset: { states: src } }) {
  if (!loadedStates.has(src)) {
    loadedStates.set(src, readStates(src));
    loadedStates.get(src).catch(() => loadedStates.delete(src));
  }
  return loadedStates.get(src);
}

// Reaching for a control starts the download, so that it is over before the control moves.
for (const holder of document.querySelectorAll("[data-states]")) {
  for (const kind of ["pointerenter", "focusin"]) holder.addEventListener(kind, () => statesOf(holder));
}
