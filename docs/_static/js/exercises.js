// Answer boxes. The browser keeps what was typed and which exercises are done, if it is allowed to.
function kept(name, change) {
  const key = `layoutviz:${name}`;
  try {
    const state = { ...JSON.parse(localStorage.getItem(key)), ...change };
    if (change) localStorage.setItem(key, JSON.stringify(state));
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

for (const form of document.querySelectorAll("form[data-job=check]")) {
  const { variant, answer } = form.elements;
  const [done, another, original] = ["done", "another", "original"].map((name) => form.querySelector(`.lv-${name}`));
  const first = variant.value;
  let shown = first; // the variant whose question is on the page

  // Until the new question has arrived, an answer is to the old one.
  const turnTo = (number) => {
    const typed = answer.value;
    [variant.value, answer.value] = [number, ""];
    form.requestSubmit();
    [variant.value, answer.value] = [shown, typed];
  };

  form.addEventListener("answered", ({ detail: asked }) => {
    form.querySelector(".lv-question").replaceWith(form.querySelector(".lv-result .lv-question"));
    if (asked.variant !== shown) {
      shown = variant.value = asked.variant;
      answer.value = shown === first ? kept(form.id).answer ?? "" : "";
      answer.focus();
      original.hidden = shown === first;
    }
    if (form.querySelector(".lv-correct")) {
      kept(form.id, { isDone: true });
      done.hidden = false;
      showProgress();
    }
  });

  answer.value = kept(form.id).answer ?? "";
  answer.oninput = () => shown === first && kept(form.id, { answer: answer.value });
  done.hidden = !kept(form.id).isDone;
  if (another) {
    another.onclick = () => turnTo(Number(shown) + 1);
    original.onclick = () => turnTo(first);
  }
}

showProgress();
