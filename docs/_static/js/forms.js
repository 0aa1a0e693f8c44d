// A <form data-job> sends its fields to Python, and shows the answer or why there is none.
// Only HTML that the package made is inserted as HTML. Everything else is set as text.
const STATUS = `<span role="status"></span> <progress aria-label="Progress" hidden></progress>
  <button type="button" hidden>Stop</button>`;
// No spelling service sees the text, and no phone corrects it.
const VERBATIM = { spellcheck: false, autocorrect: false, autocapitalize: "off", autocomplete: "off" };

function say(form, text, { isBusy = false, isError = false, fraction } = {}) {
  const status = form.querySelector(".lv-status");
  const [words, bar, stop] = status.children;
  if (words.textContent !== text) words.textContent = text;
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
  bar.hidden = stop.hidden = !isBusy;
  status.classList.toggle("lv-failed", isError);
  form.querySelector(".lv-result").ariaBusy = isBusy;
}

function showResult(form, html) {
  const result = form.querySelector(".lv-result");
  form.dispatchEvent(new CustomEvent("cleared"));
  result.innerHTML = html;
  addCopyButtons(result.querySelectorAll("pre:not(.lv-question *)"));
}

function showFailure(form, text) {
  showResult(form, "");
  say(form, text, { isError: true });
}

async function readFile(file, megabytes) {
  if (file.size > megabytes * 1e6) {
    throw new Error(
      `${file.name} has ${file.size.toLocaleString("en")} bytes, and this page takes up to ` +
        `${megabytes} MB. For a larger file, install the package and call it from Python.`,
    );
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, choose a file in it.`);
  });
  return { name: file.name, bytes: new Uint8Array(bytes) };
}

async function fieldsOf(form) {
  const read = async ({ name, value, files }) => [name, files ? await readFile(files[0], form.dataset.megabytes) : value];
  return Object.fromEntries(await Promise.all([...form.querySelectorAll("[name]")].map(read)));
}

// Answers that were worked out when the site was built need no Python.
async function knownAnswer(form, fields) {
  if (!form.dataset.states) return undefined;
  const [questions, answers] = await statesOf(form);
  return answers[questions.findIndex((values) => values.every((text, n) => text === Object.values(fields)[n]))];
}

function connect(form) {
  const status = form.querySelector(".lv-status");
  let latest = 0;
  for (const box of form.querySelectorAll("input,textarea")) Object.assign(box, VERBATIM);
  form.querySelector(".lv-result").ariaLive = "polite";
  status.innerHTML = STATUS;
  status.lastChild.onclick = () => {
    python.stop("Stopped.");
    form.querySelector("[name]:not([type=hidden])").focus();
  };
  addCopyButtons(form.querySelectorAll(".lv-result pre"));
  form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const turn = ++latest;
    const onProgress = (text, fraction) => turn === latest && say(form, text, { isBusy: true, fraction });
    try {
      const fields = await fieldsOf(form);
      const known = await knownAnswer(form, fields);
      if (turn !== latest) return;
      const html = known ?? (await python.ask(form, form.dataset.job, fields, onProgress));
      if (turn !== latest) return;
      showResult(form, html);
      say(form, "");
      form.dispatchEvent(new CustomEvent("answered", { detail: fields }));
    } catch (error) {
      if (turn === latest) showFailure(form, error.message);
    }
  });
}

document.querySelectorAll("form[data-job]").forEach(connect);
