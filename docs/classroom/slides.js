// Turns the slides, and fits each one's text and figure to it. states.js and explorers.js run first.
const slides = [...document.querySelectorAll(".slide")];
const notes = document.querySelector("aside");
const FONTS = [32, 30, 28, 26, 24, 22, 20, 18, 16];
// From the back of a room, text reads well at this size, and a figure's small print at this scale.
const GOOD_FONT = 26, GOOD_SCALE = 1.25, MAX_SCALE = 2.2;

// An explorer's controls keep their size, and only its picture is scaled.
const scaledPart = (figure) => figure.querySelector(".lv-view") ?? figure.firstElementChild;

function scaleFigure(figure) {
  const part = scaledPart(figure);
  part.classList.add("scaled");
  const height = figure.offsetHeight - (part.offsetTop - figure.offsetTop);
  const scale = Math.min(MAX_SCALE, figure.offsetWidth / part.offsetWidth, height / part.offsetHeight);
  const left = (figure.offsetWidth - scale * part.offsetWidth) / 2;
  const top = part.matches(".lv-view") ? 0 : (height - scale * part.offsetHeight) / 2;
  part.style.transform = `translate(${left}px, ${top}px) scale(${scale})`;
  return (figure.dataset.scale = scale);
}

// Try the text above the figure and beside it, in each font. Keep what makes the worse one best.
function fit(slide) {
  const [body, text, figure] = [".body", ".text", "figure"].map((name) => slide.querySelector(name));
  const arrange = ({ isBeside, font }) => {
    body.classList.toggle("beside", isBeside);
    text.style.fontSize = `${font}px`;
    const scale = figure ? scaleFigure(figure) : Infinity;
    const fits = text.offsetHeight <= body.offsetHeight && text.scrollWidth <= text.offsetWidth;
    return fits ? Math.min(font / GOOD_FONT, scale / GOOD_SCALE) : -font;
  };
  const sides = figure && text.textContent.trim() ? [false, true] : [false];
  const tries = sides.flatMap((isBeside) => FONTS.map((font) => ({ isBeside, font })));
  const scores = tries.map(arrange);
  arrange(tries[scores.indexOf(Math.max(...scores))]);
  // An explorer's picture changes size with its controls.
  if (figure) new ResizeObserver(() => scaleFigure(figure)).observe(scaledPart(figure));
}

function fitToWindow() {
  const height = notes.offsetHeight;
  document.body.style.setProperty("--notes-height", `${height}px`);
  document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, (innerHeight - height) / 720));
}

let current = 0;

function show(number) {
  current = Math.max(0, Math.min(slides.length - 1, number));
  slides.forEach((slide, n) => slide.classList.toggle("current", n === current));
  notes.innerHTML = slides[current].querySelector("template").innerHTML || "<p>No notes.</p>";
  history.replaceState(null, "", `#${current + 1}`);
}

// A slide with a hidden answer takes two steps: one reveals it, and the next moves on.
function step(direction) {
  const slide = slides[current], isForward = direction > 0;
  if (slide.querySelector(".reveal") && slide.classList.contains("revealed") !== isForward) {
    slide.classList.toggle("revealed", isForward);
  } else {
    show(current + direction);
  }
}

const actions = {
  back: () => step(-1),
  next: () => step(1),
  first: () => show(0),
  last: () => show(slides.length),
  full: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  notes() {
    notes.hidden = !notes.hidden;
    document.getElementById("notes").ariaPressed = !notes.hidden;
    fitToWindow();
  },
};
const KEYS = {
  ArrowRight: "next", ArrowDown: "next", " ": "next", PageDown: "next",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back",
  Home: "first", End: "last", n: "notes", N: "notes", f: "full", F: "full",
};

addEventListener("keydown", (event) => {
  // A control that has the focus keeps its keys, but for those that a lecturer's clicker sends.
  const isForControl = event.target.matches("input, select") || (event.key === " " && event.target.matches("button"));
  if (event.key === "Escape") event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS)) return;
  if (isForControl && !event.key.startsWith("Page")) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
// After the mouse has set a control, the arrow keys turn the slides again.
let isUsingMouse = false;
addEventListener("pointerdown", () => (isUsingMouse = true));
addEventListener("keydown", () => (isUsingMouse = false));
addEventListener("change", ({ target }) => isUsingMouse && target.blur());

for (const button of document.querySelectorAll("nav button")) button.onclick = actions[button.id];
const showAddressed = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("hashchange", showAddressed);
addEventListener("resize", fitToWindow);
addEventListener("load", () => slides.forEach(fit));
fitToWindow();
showAddressed();
