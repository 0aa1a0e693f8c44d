// A button on each block of code. It leaves out an example's prompts and its output.
function codeIn(pre) {
  const lines = pre.textContent.trimEnd().split("\n");
  if (!lines[0].startsWith(">>> ")) return lines.join("\n");
  const typed = lines.filter((line) => /^(>>>|\.\.\.)( |$)/.test(line));
  return typed.map((line) => line.slice(4)).join("\n");
}

async function copyWith(button, text) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    button.textContent = "The browser refused";
  }
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

function addCopyButtons(blocks) {
  for (const pre of blocks) {
    const holder = document.createElement("div");
    holder.className = "lv-copyable";
    holder.innerHTML = '<button type="button">Copy</button>';
    holder.firstChild.onclick = ({ target }) => copyWith(target, codeIn(pre));
    pre.replaceWith(holder);
    holder.prepend(pre);
  }
}

addCopyButtons(document.querySelectorAll(".highlight pre:not(.cell_output *), .cell_output .lv-report pre"));
