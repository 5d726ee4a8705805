// The key to the colours. Layers of marks are switched on and off here.

function swatch(colour, shape = "") {
  const made = element("span", `swatch ${shape}`);
  made.style.background = colour;
  return made;
}

function agentKeys(trace, { colour, palette }) {
  const names = colour === "state" ? trace.states : trace.groups.map((group) => group.name);
  return names.map((name, index) =>
    element("li", "", swatch(palette.nth(index), "round"), name || `no ${colour}`));
}

function layerKeys(trace, look, onChange) {
  return trace.layers.map(({ name = "marks" }, layer) => {
    const box = Object.assign(element("input", "layer"), { type: "checkbox" });
    box.checked = !look.hiddenLayers.has(layer);
    box.style.accentColor = colourOfLayer(trace, layer, look.palette);
    box.onchange = () => {
      look.hiddenLayers[box.checked ? "delete" : "add"](layer);
      onChange();
    };
    return element("li", "", element("label", "", box, name));
  });
}

function stageKeys(trace, heat, { palette, stage }) {
  const anyFrame = (test) => heat.some((take) => take.frames.some(test));
  const anyChange = (test) => anyFrame(({ cells }) => cells.some(({ cost }) => test(cost)));
  const isCostly = (cost) => cost !== 0 && cost !== 100;
  const { heights } = trace.terrain;
  const keys = [
    anyChange((cost) => cost === 0) && [palette.closed, "closed"],
    trace.belief && [`${palette.wall}40`, "not yet sensed"],
    (trace.grid.costs?.some(isCostly) || anyChange(isCostly)) && [palette.costly, "costly"],
    anyFrame(({ links }) => links.some((link) => link.broken)) && [palette.alarm, "broken link"],
    heights && [`linear-gradient(90deg, ${palette.lowland}, ${palette.highland})`,
      `terrain, ${+smallest(heights).toFixed(1)} to ${+greatest(heights).toFixed(1)} high`],
    !heights && trace.shapes.some(isRamp) &&
      [`linear-gradient(90deg, ${palette.floor}, ${palette.ramp})`, "ramp, rising"],
    ...["goal", "zone"].map((kind) => {
      const area = trace.shapes.find((shape) => shape.kind === kind);
      return area && [`${stage.colourOfArea(area)}55`, kind];
    }),
  ];
  return keys.filter(Boolean).map(([colour, name]) => element("li", "", swatch(colour), name));
}

const legendOf = (trace, heat, look, onChange) =>
  [...agentKeys(trace, look), ...layerKeys(trace, look, onChange), ...stageKeys(trace, heat, look)];
