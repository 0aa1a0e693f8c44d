// Answer boxes. The browser keeps a record for each exercise, if it is allowed to:
//   answer  what is typed in the box of the lesson's own question
//   isDone  whether any answer, to any variant, has been right
//   earned  for each variant, the answer that was right. Release 0.2 did not keep this.
const PREFIX = "layoutviz:";
const EXPORT_FORMAT = "layoutviz answers"; // as layoutviz/course/saved.py reads it
const MAX_IMPORT_BYTES = 5e6;

function kept(name, change) {
  try {
    const state = { ...JSON.parse(localStorage.getItem(PREFIX + name)), ...change };
    if (change) localStorage.setItem(PREFIX + name, JSON.stringify(state));
    return state;
  } catch {
    return change ?? {};
  }
}

function showProgress() {
  for (const row of document.querySelectorAll(".lv-progress li")) {
    const [bar, count] = row.children;
    bar.value = row.dataset.names.split(" ").filter((name) => kept(name).isDone).length;
    count.textContent = `${bar.value} of ${bar.max}`;
  }
}

function connectExercise(form) {
  const { variant, answer } = form.elements;
  const [done, earlier, another, original] = ["done", "earlier", "another", "original"].map((name) =>
    form.querySelector(`.lv-${name}`),
  );
  const first = variant.value;
  let shown = first; // the variant whose question is on the page
  let earned = {}; // kept here too, for a browser that stores nothing

  // "Done" stands only over the answer that earned it.
  function showMark() {
    const record = kept(form.id);
    earned = { ...record.earned, ...earned };
    const right = earned[shown];
    done.hidden = right === undefined || right.trim() !== answer.value.trim();
    earlier.hidden = !done.hidden || !(right !== undefined || (shown === first && record.isDone));
    earlier.textContent = right === undefined ? "(solved before)" : `(solved before, with ${right})`;
  }

  function earn({ variant: number, answer: text }) {
    earned = { ...kept(form.id).earned, ...earned, [number]: text };
    kept(form.id, { isDone: true, earned });
    showProgress();
  }

  // An older record says that some answer was right, but not whether the stored one is.
  async function checkOlderRecord() {
    const record = kept(form.id);
    if (!record.isDone || record.earned || !record.answer) return;
    const fields = { name: form.id, variant: first, answer: record.answer };
    const html = await python.ask(record, "check", fields, () => {}).catch(() => null);
    if (html === null) return;
    if (html.includes('class="lv-correct"')) earn(fields);
    else kept(form.id, { earned });
    showMark();
  }

  function restore() {
    if (shown === first) answer.value = kept(form.id).answer ?? "";
    showMark();
    checkOlderRecord();
  }

  // Until the new question has arrived, an answer is to the old one.
  function turnTo(number) {
    const typed = answer.value;
    [variant.value, answer.value] = [number, ""];
    form.requestSubmit();
    [variant.value, answer.value] = [shown, typed];
  }

  form.addEventListener("answered", ({ detail: asked }) => {
    form.querySelector(".lv-question").replaceWith(form.querySelector(".lv-result .lv-question"));
    if (asked.variant !== shown) {
      shown = variant.value = asked.variant;
      answer.value = shown === first ? kept(form.id).answer ?? "" : "";
      answer.focus();
      original.hidden = shown === first;
    }
    if (form.querySelector(".lv-correct")) earn(asked);
    showMark();
  });
  answer.oninput = () => {
    if (shown === first) kept(form.id, { answer: answer.value });
    showMark();
  };
  if (another) {
    another.onclick = () => turnTo(Number(shown) + 1);
    original.onclick = () => turnTo(first);
  }
  document.addEventListener("imported", restore);
  restore();
}

function exportAnswers(names, student) {
  const records = names.map((name) => [name, kept(name)]).filter(([, record]) => Object.keys(record).length);
  const text = JSON.stringify({ format: EXPORT_FORMAT, version: 1, answers: Object.fromEntries(records) }, null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${student.trim() || "layoutviz-answers"}.json`;
  link.click();
  return `Answers exported to ${link.download}: ${records.length}.`;
}

async function importAnswers(names, file) {
  const parse = async () => (file.size > MAX_IMPORT_BYTES ? null : JSON.parse(await file.text()));
  const exported = await parse().catch(() => null);
  if (exported?.format !== EXPORT_FORMAT || !(exported.answers instanceof Object)) {
    return `${file.name} is not a file of answers. Choose one that "Export my answers" made.`;
  }
  const found = names.filter((name) => exported.answers[name] instanceof Object);
  for (const name of found) kept(name, merged(kept(name), exported.answers[name]));
  if (found.some((name) => !Object.keys(kept(name)).length)) {
    return "This browser lets the page store nothing, so it cannot take your answers.";
  }
  document.dispatchEvent(new Event("imported"));
  showProgress();
  return `Answers imported: ${found.length}. What was typed or done here is kept.`;
}

// Both records as one. Where both have an answer, this browser's stays.
function merged(here, there) {
  const isText = (value) => typeof value === "string";
  const theirs = Object.fromEntries(Object.entries(there.earned ?? {}).filter(([, text]) => isText(text)));
  return {
    answer: here.answer || (isText(there.answer) ? there.answer : ""),
    isDone: Boolean(here.isDone) || there.isDone === true,
    ...((here.earned || there.earned) && { earned: { ...theirs, ...here.earned } }),
  };
}

function connectTransfer(form) {
  const { student, file, choose } = form.elements;
  const names = form.dataset.names.split(" ");
  const status = form.querySelector("[role=status]");
  form.onsubmit = (event) => {
    event.preventDefault();
    status.textContent = exportAnswers(names, student.value);
  };
  choose.onclick = () => file.click();
  file.onchange = async () => {
    if (file.files.length) status.textContent = await importAnswers(names, file.files[0]);
    file.value = "";
  };
}

document.querySelectorAll("form[data-job=check]").forEach(connectExercise);
document.querySelectorAll("form.lv-transfer").forEach(connectTransfer);
showProgress();
