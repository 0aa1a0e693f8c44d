// The anywidget view: it shows the HTML that Python sends. It follows hover.js.
// A browser is slow to parse and lay out hundreds of SVG labels. So a large picture is first
// painted on a canvas, straight from the text that svg.py wrote, and the SVG takes its place once
// the controls rest.
const LARGE = 30000, REST_MS = 250;
const SVG = /<svg .*?<\/svg>/gs;
const SHAPE = new RegExp([
  'translate\\((\\d+) (\\d+)',
  '<rect x="(\\d+)" y="(\\d+)" width="(\\d+)" height="(\\d+)" (?:fill="(.*?)"|.*?class="(\\w+))',
  '<text x="(\\d+)" y="(\\d+)"(?: font-size="(\\d+)")? (?:class|fill)="(.*?)"([^>]*)>([^<]*)',
  'points="(.*?)" fill="none" \\w+="(.*?)"',
].join("|"), "g");

function paint(canvas, markup, palette, room) {
  const head = markup.slice(0, markup.indexOf(">"));
  const get = (name) => head.match(` ${name}="(.*?)"`)[1];
  const plain = (text) => text.includes("&")
    ? new DOMParser().parseFromString(text, "text/html").body.textContent : text;
  const [width, height] = get("viewBox").split(" ").slice(2), family = get("font-family");
  const scale = (devicePixelRatio * get("width")) / width, cellFont = get("font-size");
  const inView = Math.max(1, Math.min(height, room * (width / get("width"))));
  canvas.parentNode.style.cssText = `max-width:${get("width")}px;aspect-ratio:${width}/${height}`;
  Object.assign(canvas, { width: width * scale, height: inView * scale });
  Object.assign(canvas, { role: "img", ariaLabel: plain(get("aria-label")) });
  canvas.style.cssText = `display:block;width:${get("width")}px;max-width:100%;min-width:${MIN_ZOOM * width}px`;
  const pen = canvas.getContext("2d", { willReadFrequently: true }), current = {}, texts = [];
  const set = (name, value) => current[name] === value || (pen[name] = current[name] = value);
  const colour = (tone) => palette[tone] ?? tone;
  let left = 0, top = 0;
  pen.scale(scale, scale);
  for (const found of markup.matchAll(SHAPE)) {
    const [, dx, dy, x, y, w, h, fill, dashed, tx, ty, size, ink, rest, text, points, tone] = found;
    if (dx) [left, top] = [+dx, +dy];
    else if (top > inView) continue;
    else if (tx) texts.push([left + +tx, top + +ty, size ?? cellFont, ink, rest, text]);
    else if (fill) set("fillStyle", fill), pen.fillRect(left + +x, top + +y, +w, +h);
    else {
      set("strokeStyle", colour(dashed ?? tone));
      pen.setLineDash(dashed ? [3, 2] : []);
      pen.beginPath();
      if (dashed) pen.rect(left + +x, top + +y, +w, +h);
      else for (const [px, py] of points.split(" ").map((p) => p.split(","))) pen.lineTo(left + +px, top + +py);
      pen.stroke();
    }
  }
  for (const [x, y, size, ink, rest, text] of texts) {
    set("font", `${rest.includes("bold") ? "bold " : ""}${size}px ${family}`);
    set("textAlign", rest.match(/start|end/)?.[0] ?? "center");
    set("fillStyle", colour(ink));
    pen.fillText(plain(text), x, y);
  }
}

function themeOf(el) {
  const probe = el.appendChild(document.createElement("span")), palette = {};
  for (const [name, color] of Object.entries(tones)) {
    probe.style.color = color;
    palette[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  return palette;
}

export default {
  render({ model, el }) {
    let timer;
    const settle = () => {
      el.innerHTML = `<div>${model.get("html")}</div>`;
      upgrade(el);
    };
    model.on("change:html", () => {
      clearTimeout(timer);
      const html = model.get("html"), pictures = html.match(SVG);
      if (html.length < LARGE || !pictures) return settle();
      // Only what can be seen is painted, and even taking down the old picture can wait.
      const palette = themeOf(el), room = innerHeight - el.getBoundingClientRect().top;
      el.lastChild.style.cssText = "content-visibility:hidden;height:0";
      if (el.children.length > 1) el.firstChild.remove();
      const sketch = document.createElement("div");
      sketch.innerHTML = html.replace(SVG, "<canvas></canvas>");
      el.prepend(sketch);
      sketch.querySelectorAll("canvas").forEach((canvas, n) => {
        frameFor(canvas)[0].append(canvas);
        paint(canvas, pictures[n], palette, room);
      });
      timer = setTimeout(settle, REST_MS);
    });
    el.classList.add("lv-view");
    settle();
  },
};
