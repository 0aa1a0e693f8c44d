// Files that are chosen, dropped or taken from an example. A form runs once it has all of them.
function attach(input, file) {
  const list = new DataTransfer();
  list.items.add(file);
  input.files = list.files;
  input.classList.remove("lv-from-example");
}

// What an example left in the form says nothing about the user's own file.
function runIfComplete(form) {
  for (const field of form.querySelectorAll(".lv-from-example")) field.value = "";
  showResult(form, "");
  if (form.checkValidity()) form.requestSubmit();
}

for (const zone of document.querySelectorAll(".lv-drop")) {
  const input = zone.querySelector("input");
  const { form } = input;
  const inputs = [...form.querySelectorAll("input[type=file]")];
  input.addEventListener("change", () => runIfComplete(form));
  zone.addEventListener("dragover", () => zone.classList.add("lv-over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("lv-over"));
  zone.addEventListener("drop", ({ dataTransfer: { files } }) => {
    zone.classList.remove("lv-over");
    if (files.length > inputs.length) {
      return showFailure(form, `${files.length} files were dropped, and this takes ${inputs.length}.`);
    }
    [...files].forEach((file, n) => attach(files.length > 1 ? inputs[n] : input, file));
    runIfComplete(form);
  });
}

// A file that misses its zone must not take the browser off the page.
if (document.querySelector(".lv-drop")) {
  for (const kind of ["dragover", "drop"]) {
    addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  }
}
