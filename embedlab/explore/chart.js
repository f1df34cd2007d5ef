// Bundled with Vega by chart.py, which supplies vegaEmbed, vega and lodashDebounce.
async function render({ model, el }) {
  const spec = structuredClone(model.get("spec"));
  const rows = () => JSON.parse(model.get("tables"));
  spec.datasets = { ...spec.datasets, ...rows() };
  const { view, finalize } = await vegaEmbed(el, spec, { actions: false, renderer: "canvas" });

  // Runs of a Vega view must not overlap.
  let queue = Promise.resolve();
  let draws = 0;
  const redraw = (change) => {
    queue = queue.then(async () => {
      change();
      await view.resize().runAsync();
      el.dataset.draws = ++draws;
    }).catch(console.error);
  };
  el.dataset.draws = draws;

  model.on("change:tables", () => redraw(() => {
    for (const [name, values] of Object.entries(rows())) view.data(name, values);
  }));

  if (JSON.stringify(model.get("spec")).includes('"name":"brush"')) {
    const within = (value, [a, b]) => value >= Math.min(a, b) && value <= Math.max(a, b);
    const report = lodashDebounce(() => {
      const { x, y } = view.signal("brush");
      const words = x && y
        ? rows().points.filter((p) => within(p.x, x) && within(p.y, y)).map((p) => p.word)
        : [];
      model.set("brushed", words);
      model.save_changes();
    }, 60);
    view.addSignalListener("brush", report);
    model.on("change:brushed", () => {
      if (!model.get("brushed").length) {
        redraw(() => view.signal("brush_x", [0, 0]).signal("brush_y", [0, 0]));
      }
    });
  }
  return finalize;
}

export default { render };
