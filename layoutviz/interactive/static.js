// Switches an explorer among the states that Python worked out.
for (const root of document.querySelectorAll(".lv-explorer[data-states]")) {
  const packed = new Blob([Uint8Array.from(atob(root.dataset.states), (c) => c.charCodeAt(0))]);
  const view = root.querySelector(".lv-view");
  let unpacked;
  delete root.dataset.states;
  root.querySelectorAll("input,select").forEach((field) => field.setAttribute("autocomplete", "off"));
  root.addEventListener("input", async () => {
    unpacked ??= new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
    const [order, states] = await unpacked;
    let setting = 0;
    for (const label of root.querySelectorAll("[data-count]")) {
      const field = label.querySelector("input,select");
      const at = Number(field.type === "checkbox" ? field.checked : field.selectedIndex ?? field.value);
      if (field.dataset.labels) field.nextSibling.value = JSON.parse(field.dataset.labels)[at];
      setting = setting * label.dataset.count + at;
    }
    view.innerHTML = states[order[setting]];
  });
}
