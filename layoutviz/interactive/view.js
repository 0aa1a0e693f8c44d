// The anywidget view: it shows the HTML that Python sends. It follows hover.js.
export default {
  render({ model, el }) {
    const draw = () => {
      el.innerHTML = model.get("html");
      upgrade(el);
    };
    el.classList.add("lv-view");
    model.on("change:html", draw);
    draw();
  },
};
