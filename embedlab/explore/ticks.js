function render({ model, el }) {
  const [list, more] = ["div", "div"].map((tag) => el.appendChild(document.createElement(tag)));
  list.style.cssText = "max-height: 40px; overflow: auto";
  more.style.cssText = "height: 1.2em; font-size: 11px; font-weight: bold";
  const boxes = () => [...list.querySelectorAll("input")];

  const countHidden = () => {
    const { bottom } = list.getBoundingClientRect();
    const hidden = boxes().filter((box) => box.getBoundingClientRect().top > bottom - 6).length;
    more.textContent = hidden ? `▼ ${hidden} more` : "";
  };
  const tick = () => {
    for (const box of boxes()) box.checked = !model.get("unticked").includes(box.value);
  };
  const labelled = (item) => {
    const label = document.createElement("label");
    label.style.cssText = "display: inline-block; margin-right: 10px; font-size: 12px";
    label.append(Object.assign(document.createElement("input"), { type: "checkbox", value: item }), item);
    return label;
  };

  // A click on a tick also ends any typing, and the new list must not replace it in mid-click.
  let pressed = false;
  const fill = () => {
    if (pressed) return;
    list.replaceChildren(...model.get("items").map(labelled));
    tick();
    countHidden();
  };
  const release = () => setTimeout(() => {
    pressed = false;
    if (String(boxes().map((box) => box.value)) !== String(model.get("items"))) fill();
  });
  list.addEventListener("pointerdown", () => {
    pressed = true;
    document.addEventListener("pointerup", release, { once: true });
  });

  list.addEventListener("change", () => {
    model.set("unticked", boxes().filter((box) => !box.checked).map((box) => box.value));
    model.save_changes();
  });
  list.addEventListener("scroll", countHidden);
  new ResizeObserver(countHidden).observe(list);
  model.on("change:items", fill);
  model.on("change:unticked", tick);
  fill();
}

export default { render };
