// A button with data-example fills in its form. A link to the button's id presses it.
async function fetchFile(address, name = address.split("/").pop()) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new File([await response.blob()], name);
}

async function fillIn({ form, dataset }) {
  form.reset();
  try {
    for (const [name, value] of Object.entries(JSON.parse(dataset.example))) {
      const field = form.elements[name];
      if (field.files) attach(field, await fetchFile(value));
      else field.value = value;
      field.classList.add("lv-from-example");
    }
    form.requestSubmit();
  } catch (error) {
    showFailure(form, `The example could not be loaded: ${error.message}.`);
  }
}

for (const button of document.querySelectorAll("[data-example]")) {
  button.form.oninput = ({ target }) => target.classList.remove("lv-from-example");
  button.onclick = () => fillIn(button);
  if (button.id && location.hash === `#${button.id}`) {
    fillIn(button);
    addEventListener("load", () => button.form.scrollIntoView());
  }
}
