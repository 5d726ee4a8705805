// The key to every mark that a heat shows. Layers of marks are switched on and off here.
//
// A key is [name, draw], or false if the heat has no such mark. `draw` paints a sample round the
// origin of a small pen, with the functions that paint the mark itself.

const SAMPLE_SIZE = [28, 18];
const SAMPLE_BOX = [[-10, -6], [10, -6], [10, 6], [-10, 6]];
const SAMPLE_LINE = [[-10, 4], [10, -4]];

const ownedName = (trace, name, group) =>
  (group === undefined ? name : `${name} (${groupName(trace, group)})`);
const anyFrame = (heat, test) => heat.some((take) => take.frames.some(test));
const patch = (colour) => (pen) => fill(pen, pathOf([{ outline: SAMPLE_BOX }]), colour);

function lineThrough(points) {
  const path = new Path2D();
  addLine(path, points);
  return path;
}

const blend = (from, to) => (pen) => {
  const gradient = pen.createLinearGradient(-10, 0, 10, 0);
  [from, to].forEach((colour, end) => gradient.addColorStop(end, colour));
  patch(gradient)(pen);
};

function agentKeys(trace, heat, { colour, palette, trails, cones }) {
  const { quiet } = palette;
  const body = (tint, alpha = 1) => (pen) => {
    Object.assign(pen, { fillStyle: tint, globalAlpha: alpha });
    drawBody(pen, 0, 0, 6, 0, palette);
  };
  const names = colour === "state" ? trace.states.map((name) => name || "no state")
    : trace.groups.map((_, group) => groupName(trace, group));
  const labelled = heat.some((take) => take.agents <= FEW_AGENTS) && trace.states.some(Boolean);
  const waits = ({ waiting }) => waiting.some((agent) => agent !== undefined);
  return [
    ...names.map((name, index) => [name, body(palette.nth(index))]),
    ["facing right", body(quiet)],
    anyFrame(heat, ({ presence }) => presence.includes(CAUGHT)) &&
      ["caught", (pen) => drawCross(pen, 0, 0, 5, quiet, palette)],
    trace.storeys.length > 1 && ["on another storey", body(quiet, ELSEWHERE_ALPHA)],
    labelled && ["its state", (pen) => write(pen, "abc", 0, 0, 0, palette)],
    heat.some((take) => take.lateness.some(waits)) &&
      ["stands still for a late decision", (pen) => writeLate(pen, 0, 0, 0, palette)],
    trails && ["trail", (pen) => stroke(pen, lineThrough(SAMPLE_LINE), quiet, 2.25, 0.7)],
    cones && ["field of view", (pen) => drawCone(pen, -11, 0, 0, 22, 0.7, palette.ink)],
  ];
}

/** Each key also has its layer. Layers of one name are told apart by their groups. */
function layerKeys(trace, heat, { palette }) {
  const shown = trace.layers.map(() => new Map()); // a mark of each kind
  for (const { marks } of heat.flatMap((take) => take.frames)) {
    for (const mark of marks) shown[mark.layer].set(mark.kind, mark);
  }
  return trace.layers.flatMap(({ name, group }, layer) => {
    const shared = trace.layers.filter((other) => other.name === name).length > 1;
    const title = ownedName(trace, name ?? "marks", shared ? group : undefined);
    return [...shown[layer].values()].map(({ kind, radius }) => {
      const points = { discs: [[0, 0]], rings: [[0, 0]], polygon: SAMPLE_BOX }[kind] ?? SAMPLE_LINE;
      const colour = colourOfLayer(trace, layer, palette);
      return [title, (pen) => drawMark(pen, { kind, radius: radius && 6 }, points, colour), layer];
    });
  });
}

function cellKeys({ grid: { costs }, belief }, heat, { palette }) {
  if (!costs) return [];
  const channels = cellPainter(palette);
  const cell = (...costsOfIt) => patch(`rgb(${channels(...costsOfIt)})`);
  const anyChange = (test) => anyFrame(heat, ({ cells }) => cells.some(({ cost }) => test(cost)));
  const isCostly = (cost) => cost !== 0 && cost !== PLAIN;
  const closes = anyChange((cost) => cost === 0);
  return [
    costs.includes(0) && ["wall", cell(0)],
    closes && ["closed", cell(0, PLAIN)],
    (costs.some(isCostly) || anyChange(isCostly)) && ["costly", cell(5 * PLAIN)],
    belief === "open" && ["not yet sensed", cell(0, 0, PLAIN)],
    belief && closes && ["not yet sensed", cell(0, PLAIN, PLAIN)],
    belief && anyChange(isCostly) && ["not yet sensed", cell(5 * PLAIN, PLAIN, PLAIN)],
    belief && anyChange((cost) => cost === PLAIN) &&
      ["open, but taken for a wall", cell(PLAIN, 0, 0)],
  ];
}

function sceneryKeys(trace, _heat, { palette, stage }) {
  const { shapes, storeys, terrain: { heights } } = trace;
  const box = pathOf([{ outline: SAMPLE_BOX }]);
  const areas = Map.groupBy(shapes.filter(({ kind }) => kind === "goal" || kind === "zone"),
    ({ kind, group }) => `${kind} ${group}`);
  const height = (value) => +value.toFixed(1);
  return [
    stage.floors && ["floor", (pen) => drawFloors(pen, box, palette)],
    stage.floors && storeys.length > 1 && ["floor of another storey", (pen) => {
      fill(pen, new Path2D("M-14-9h28v18h-28z"), palette.void);
      fill(pen, box, palette.floor, OTHER_FLOOR_ALPHA);
    }],
    shapes.some(({ kind }) => kind === "obstacle") && ["obstacle", patch(palette.wall)],
    heights && [`terrain, ${height(smallest(heights))} to ${height(greatest(heights))} high`,
      blend(palette.lowland, palette.highland)],
    heights && ["contour", (pen) => strokeContours(pen, lineThrough(SAMPLE_LINE), palette)],
    shapes.some((shape) => isRamp(shape) && (!heights || shape.lastStorey > 0)) &&
      ["ramp, rising", blend(rampTint(0, palette), rampTint(1, palette))],
    ...[...areas.values()].map(([area]) => [ownedName(trace, area.kind, area.group),
      (pen) => drawArea(pen, box, area.kind, stage.colourOfArea(area))]),
  ];
}

function roadmapKeys(_trace, heat, { palette, roadmap }) {
  if (!roadmap) return [];
  const line = lineThrough(SAMPLE_LINE);
  const anyLink = (test) => anyFrame(heat, ({ links }) => links.some(test));
  return [
    ["roadmap", (pen) => {
      strokeLinks(pen, line, 0, palette);
      drawNodes(pen, SAMPLE_LINE, palette);
    }],
    anyLink((link) => link.weight > 0) &&
      ["link of more weight", (pen) => strokeLinks(pen, line, LINK_WEIGHTS - 1, palette)],
    anyLink((link) => link.broken) && ["broken link", (pen) => strokeBroken(pen, line, palette)],
  ];
}

function chartKeys(_trace, heat, { palette }) {
  const bars = (late) => (pen) => drawBars(pen, [[-3, 0], [4, -6], [11, -2]]
    .map(([x, y]) => [x, y, late]), 7, 7, palette);
  if (!anyFrame(heat, ({ thoughts }) => thoughts.length > 0)) return [];
  return [
    ["thinking", bars(false)],
    heat.some((take) => take.lateness.some(({ overruns }) => overruns > 0)) &&
      ["over the limit", bars(true)],
    heat.some((take) => take.limited) &&
      ["limit", (pen) => strokeLimit(pen, lineThrough([[-11, 0], [11, 0]]), palette)],
  ];
}

function sampleOf(draw) {
  const canvas = element("canvas", "sample");
  const pen = Object.assign(freshContext(canvas, SAMPLE_SIZE), { pixel: 1 });
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.scale(devicePixelRatio, devicePixelRatio);
  draw(pen);
  return canvas;
}

function layerSwitch(layers, { hiddenLayers }, onChange) {
  const box = Object.assign(element("input", "layer"), { type: "checkbox", autocomplete: "off" });
  box.checked = layers.some((layer) => !hiddenLayers.has(layer));
  box.onchange = () => {
    for (const layer of layers) hiddenLayers[box.checked ? "delete" : "add"](layer);
    onChange();
  };
  return box;
}

/** An item for each name, with a sample of each mark that goes by it. */
function legendOf(trace, heat, look, onChange) {
  const item = ([name, keys]) => {
    const parts = [...keys.map(([, draw]) => sampleOf(draw)), name];
    const layers = keys.map(([, , layer]) => layer);
    if (layers[0] === undefined) return element("li", "", ...parts);
    return element("li", "", element("label", "", layerSwitch(layers, look, onChange), ...parts));
  };
  return [agentKeys, layerKeys, cellKeys, sceneryKeys, roadmapKeys, chartKeys].flatMap((keysOf) =>
    [...Map.groupBy(keysOf(trace, heat, look).filter(Boolean), ([name]) => name)].map(item));
}
