"""A list of tick boxes as one widget: a widget for each box would make every edit slow."""

import anywidget
import traitlets


class Ticks(anywidget.AnyWidget):
    items = traitlets.List(traitlets.Unicode()).tag(sync=True)
    unticked = traitlets.List(traitlets.Unicode()).tag(sync=True)

    _esm = """
    function render({ model, el }) {
      const boxes = () => [...el.querySelectorAll("input")];
      const tick = () => boxes().forEach((b) => (b.checked = !model.get("unticked").includes(b.value)));
      const list = () => {
        el.replaceChildren(...model.get("items").map((item) => {
          const label = document.createElement("label");
          label.style.cssText = "display: inline-block; margin-right: 10px; font-size: 12px";
          label.append(Object.assign(document.createElement("input"), { type: "checkbox", value: item }), item);
          return label;
        }));
        tick();
      };
      el.addEventListener("change", () => {
        model.set("unticked", boxes().filter((box) => !box.checked).map((box) => box.value));
        model.save_changes();
      });
      model.on("change:items", list);
      model.on("change:unticked", tick);
      list();
    }
    export default { render };
    """
