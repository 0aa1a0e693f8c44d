// Swaps each picture's <img> for its SVG, and links the cells that share a data-key.
// Python has worked out every key and sum: there is no layout arithmetic here.
const ink = "var(--jp-content-font-color1,var(--color-foreground-primary,#1b1f24))";
const paper = "var(--jp-layout-color0,var(--color-background-primary,#fff))";
const tones = { ink, muted: `color-mix(in srgb,${ink} 72%,${paper})`,
  alert: `color-mix(in srgb,#f5362a 75%,${ink})`, accent: `color-mix(in srgb,#1f85f5 70%,${ink})` };
const css = `.lv-picture .paper{fill:${paper}}
  .lv-scroll{overflow-x:auto}
  .lv-picture svg{display:block;max-width:100%;height:auto}
  .lv-picture polyline{pointer-events:none}
  .lv-picture [data-key]{cursor:default;outline:none}
  .lv-picture .lit rect{stroke:#ff5a1f;stroke-width:4;stroke-dasharray:none}
  .lv-readout{font:12px/16px monospace;min-height:32px;padding:0 12px;color:${ink}}
  .lv-readout span{display:inline-block;margin-right:2em}` +
  Object.entries(tones).map(([name, value]) =>
    `.lv-picture text.${name}{fill:${value}}:where(.lv-picture :not(text)).${name}{stroke:${value}}`
  ).join("");
const MIN_ZOOM = 0.7;
const prompt = "Hover over a cell, or Tab in and use the arrow keys.";
const bytesOf = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

function link(svg, readout) {
  const cells = [...svg.querySelectorAll("[data-key]")];
  const light = (cell) => {
    const key = cell?.dataset.key;
    const lit = cell ? [cell, ...cells.filter((c) => key && c !== cell && c.dataset.key === key)] : [];
    cells.forEach((c) => c.classList.toggle("lit", lit.includes(c)));
    const tips = lit.map((c) => c.getAttribute("aria-label"));
    const sums = tips.filter((tip) => !tip.startsWith("slot"));
    const shown = cell ? (sums.length ? sums : tips) : [prompt];
    if (shown.length > 4) shown.splice(3, Infinity, `and ${shown.length - 3} more`);
    readout.replaceChildren(...shown.map((textContent) =>
      Object.assign(document.createElement("span"), { textContent })));
    readout.style.opacity = cell ? 1 : 0.7;
  };
  const step = (event) => {
    const here = event.target.getBoundingClientRect();
    const aligned = (c) => Math.abs(c.getBoundingClientRect().x - here.x) < here.width / 2;
    const among = /Up|Down/.test(event.key) ? cells.filter(aligned) : cells;
    const next = among[among.indexOf(event.target) + (/Left|Up/.test(event.key) ? -1 : 1)];
    event.preventDefault();
    event.stopPropagation();
    next?.focus();
  };
  cells.forEach((cell, n) => {
    cell.setAttribute("tabindex", n ? -1 : 0);
    cell.addEventListener("focus", () => light(cell));
    cell.addEventListener("blur", () => light(null));
  });
  svg.addEventListener("pointerover", (event) => light(event.target.closest("[data-key]")));
  svg.addEventListener("mouseleave", () => light(null));
  svg.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && step(event));
  light(null);
}

function frameFor(picture) {
  const parts = ["lv-scroll", "lv-readout"].map((className) =>
    Object.assign(document.createElement("div"), { className }));
  picture.replaceWith(...parts);
  return parts;
}

function upgrade(root) {
  if (!document.querySelector("style[data-lv]")) {
    const style = Object.assign(document.createElement("style"), { textContent: css });
    style.dataset.lv = "";
    document.head.append(style);
  }
  for (const still of root.querySelectorAll(".lv-picture > :is(img,svg)")) {
    const [frame, readout] = frameFor(still);
    if (still.src) frame.innerHTML = new TextDecoder().decode(bytesOf(still.src.split(",")[1]));
    else frame.append(still);
    const svg = frame.firstChild;
    // On a narrow screen, scroll sideways once the labels would shrink too far to read.
    svg.style.minWidth = `${MIN_ZOOM * svg.viewBox.baseVal.width}px`;
    link(svg, readout);
  }
}
