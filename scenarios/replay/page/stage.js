// Draws what stands still. A `pen` is a canvas context in the world's units, with `pen.pixel` the
// length of a CSS pixel in them, and `pen.sees(x, y, radius)` whether a disc is in view.

const OTHER_FLOOR_ALPHA = 0.35;
const LINK_WEIGHTS = 6; // so many are told apart

/** The colours of the style sheet's present theme. */
function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const names = ["ink", "quiet", "line", "void", "accent", "alarm", "floor", "wall", "closed",
    "costly", "link", "ramp", "lowland", "highland", "series"];
  const palette = Object.fromEntries(
    names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  const series = palette.series.split(" ");
  return { ...palette, nth: (index) => series[index % series.length] };
}

const channelsOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const mix = (from, to, share) => from.map((channel, i) => channel + (to[i] - channel) * share);

function paintImage(width, height, colourAt) {
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let i = 0; i < width * height; i++) image.data.set(colourAt(i), 4 * i);
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// Tinted by height, and lit from the top left.
function terrainImage({ columns, rows, step_x, step_y, heights }, yDown, palette) {
  const [lowland, highland] = [palette.lowland, palette.highland].map(channelsOf);
  const low = smallest(heights);
  const range = greatest(heights) - low || 1;
  const at = (x, y) => heights[clamp(y, 0, rows - 1) * columns + clamp(x, 0, columns - 1)];
  return paintImage(columns, rows, (i) => {
    const [x, y] = [i % columns, Math.floor(i / columns)];
    const east = (at(x + 1, y) - at(x - 1, y)) / (2 * step_x);
    const south = (at(x, y + 1) - at(x, y - 1)) / (2 * step_y) * (yDown ? 1 : -1);
    const light = 1 + 0.18 * (east + south) / Math.hypot(east, south, 1);
    return mix(lowland, highland, (heights[i] - low) / range).map((channel) => channel * light);
  });
}

function addLine(path, points) {
  points.forEach(([x, y], i) => (i === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
}

// By marching squares.
function contoursOf({ origin, columns, rows, step_x, step_y, heights }) {
  const path = new Path2D();
  const low = smallest(heights);
  const interval = (greatest(heights) - low) / 10;
  const corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
  const addSquare = (x, y) => {
    const levels =
      corners.map(([dx, dy]) => (heights[(y + dy) * columns + x + dx] - low) / interval);
    for (let level = Math.ceil(smallest(levels) - 0.5) + 0.5; level < greatest(levels); level++) {
      addLine(path, corners.flatMap(([dx, dy], i) => {
        const next = (i + 1) % 4;
        if ((levels[i] > level) === (levels[next] > level)) return [];
        const share = (level - levels[i]) / (levels[next] - levels[i]);
        const [across, along] = mix([dx, dy], corners[next], share);
        return [[origin[0] + (x + across) * step_x, origin[1] + (y + along) * step_y]];
      }));
    }
  };
  for (let y = 0; y + 1 < rows; y++) for (let x = 0; x + 1 < columns; x++) addSquare(x, y);
  return path;
}

function addDisc(path, x, y, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Twice the area of a ring as seen along each axis, with a sign for its winding. */
function normalOf(ring) {
  const normal = [0, 0, 0];
  ring.forEach((a, i) => {
    const b = ring[(i + 1) % ring.length];
    normal[0] += (a[1] - b[1]) * (heightOf(a) + heightOf(b));
    normal[1] += (heightOf(a) - heightOf(b)) * (a[0] + b[0]);
    normal[2] += (a[0] - b[0]) * (a[1] + b[1]);
  });
  return normal;
}

// Outlines wind one way and holes the other, so that shapes that overlap fill as their union.
function pathOf(shapes) {
  const path = new Path2D();
  for (const { outline, holes = [] } of shapes) {
    for (const ring of [outline, ...holes]) {
      addLine(path, (normalOf(ring)[2] > 0) === (ring === outline) ? ring : ring.toReversed());
      if (ring.length > 0) path.lineTo(ring[0][0], ring[0][1]); // closePath() is quadratic
    }
  }
  return path;
}

function fill(pen, path, colour, alpha = 1) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha }).fill(path);
  pen.globalAlpha = 1;
}

function stroke(pen, path, colour, pixels, alpha = 1, dashes = []) {
  pen.setLineDash(dashes.map((length) => length * pen.pixel));
  Object.assign(pen, { strokeStyle: colour, lineWidth: pixels * pen.pixel, globalAlpha: alpha });
  pen.stroke(path);
  pen.globalAlpha = 1;
  pen.setLineDash([]);
}

/** Upright text of one size at any zoom, `lift` pixels above a point. */
function write(pen, text, x, y, lift, palette) {
  const at = pen.getTransform().transformPoint({ x, y });
  pen.save();
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, at.x, at.y);
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", lineWidth: 3,
    textBaseline: "middle", strokeStyle: palette.floor, fillStyle: palette.ink });
  pen.strokeText(text, 0, -lift);
  pen.fillText(text, 0, -lift);
  pen.restore();
}

function drawFloors(pen, path, palette) {
  stroke(pen, path, palette.wall, 3); // the fill hides the edges that floors share
  fill(pen, path, palette.floor);
  stroke(pen, path, palette.floor, 1);
}

function drawArea(pen, path, kind, colour) {
  fill(pen, path, colour, 0.16);
  stroke(pen, path, colour, 1.25, 0.8, kind === "zone" ? [5, 4] : []);
}

function drawNodes(pen, nodes, palette, pixels = 3) {
  const side = pixels * pen.pixel;
  pen.fillStyle = palette.link;
  for (const [x, y] of nodes) pen.fillRect(x - side / 2, y - side / 2, side, side);
}

const strokeLinks = (pen, path, level, palette, faintest = 0.65) =>
  stroke(pen, path, palette.link, 1 + 0.6 * level, faintest + 0.07 * level);
const strokeBroken = (pen, path, palette) => stroke(pen, path, palette.alarm, 1, 0.7, [3, 4]);
const strokeContours = (pen, path, palette) => stroke(pen, path, palette.ramp, 0.75, 0.3);
const rampTint = (share, palette) => `rgba(${channelsOf(palette.ramp)},${0.08 + 0.42 * share})`;

class Stage {
  constructor(trace, palette) {
    Object.assign(this, { trace, palette, storeys: [] });
    this.grid = trace.grid.costs && gridImage(trace, palette);
    this.terrain = trace.terrain.heights && terrainImage(trace.terrain, trace.y_down, palette);
    this.contours = trace.terrain.heights && contoursOf(trace.terrain);
    const floors = trace.shapes.filter((shape) => shape.kind === "floor");
    this.floors = floors.length > 0 && pathOf(floors);
    this.lowestFloor = smallest(floors.map((floor) => floor.low));
    this.highestFloor = greatest(floors.map((floor) => floor.high));
  }

  contentsOf(storey) {
    const shapes = this.trace.shapes.filter(
      (shape) => shape.firstStorey <= storey && storey <= shape.lastStorey);
    const { floor = [], obstacle = [], zone = [], goal = [] } =
      Object.groupBy(shapes, (shape) => shape.kind);
    const isThin = (shape) => Math.abs(normalOf(shape.outline)[2]) < 1e-9;
    return {
      floors: pathOf(floor),
      ramps: floor.filter((shape) => isRamp(shape) && !isThin(shape)),
      obstacles: pathOf(obstacle),
      thinWalls: pathOf(obstacle.filter(isThin)),
      areas: [...zone, ...goal],
      labelled: shapes.filter((shape) => shape.label),
    };
  }

  colourOfArea({ kind, group }) {
    if (group !== undefined) return this.palette.nth(group);
    return kind === "goal" ? this.palette.nth(2) : this.palette.alarm;
  }

  /** `grid` is the image of the cells, if a take has changed them. */
  draw(pen, storey, grid = this.grid) {
    const contents = this.storeys[storey] ??= this.contentsOf(storey);
    const { palette } = this;
    this.drawGround(pen, storey, contents.floors, grid);
    if (!this.terrain || storey > 0) for (const ramp of contents.ramps) this.drawRamp(pen, ramp);
    for (const area of contents.areas) {
      drawArea(pen, pathOf([area]), area.kind, this.colourOfArea(area));
    }
    fill(pen, contents.obstacles, palette.wall);
    stroke(pen, contents.obstacles, palette.wall, 0.6);
    stroke(pen, contents.thinWalls, palette.wall, 2);
    for (const { label, outline } of contents.labelled) {
      const mean = (axis) => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length;
      write(pen, label, mean(0), mean(1), 0, palette);
    }
  }

  drawGround(pen, storey, floors, cells) {
    const { palette, trace: { bounds, grid } } = this;
    if (this.floors) {
      if (this.trace.storeys.length > 1) fill(pen, this.floors, palette.floor, OTHER_FLOOR_ALPHA);
      drawFloors(pen, floors, palette);
    } else if (!this.grid) {
      pen.fillStyle = palette.floor;
      pen.fillRect(bounds.x, bounds.y, bounds.width, bounds.height);
    }
    if (cells && storey === this.trace.storeyOf(heightOf(grid.origin))) this.drawGrid(pen, cells);
    if (this.terrain && storey === 0) this.drawTerrain(pen, floors);
  }

  drawGrid(pen, cells) {
    const { origin: [left, top], width, height, cell_size: size } = this.trace.grid;
    pen.imageSmoothingEnabled = size < 2 * pen.pixel;
    pen.drawImage(cells, left, top, width * size, height * size);
    if (size < 14 * pen.pixel) return;
    const lines = new Path2D();
    const [right, bottom] = [left + width * size, top + height * size];
    for (let x = left; x < right; x += size) addLine(lines, [[x, top], [x, bottom]]);
    for (let y = top; y < bottom; y += size) addLine(lines, [[left, y], [right, y]]);
    stroke(pen, lines, this.palette.wall, 1, 0.15);
  }

  drawTerrain(pen, floors) {
    const { origin: [x, y], columns, rows, step_x, step_y } = this.trace.terrain;
    pen.save();
    if (this.floors) pen.clip(floors);
    pen.imageSmoothingEnabled = true;
    if (this.grid) pen.globalAlpha = 0.6;
    pen.drawImage(this.terrain, 0.5, 0.5, columns - 1, rows - 1,
      x, y, (columns - 1) * step_x, (rows - 1) * step_y);
    strokeContours(pen, this.contours, this.palette);
    pen.restore();
  }

  // The tint deepens with height.
  drawRamp(pen, ramp) {
    const [nx, ny, nz] = normalOf(ramp.outline);
    const [x, y] = ramp.outline.find((point) => heightOf(point) === ramp.low);
    const run = -nz * (ramp.high - ramp.low) / (nx * nx + ny * ny);
    if (!Number.isFinite(run)) return;
    const gradient = pen.createLinearGradient(x, y, x + nx * run, y + ny * run);
    [ramp.low, ramp.high].forEach((z, end) => {
      const share = (z - this.lowestFloor) / (this.highestFloor - this.lowestFloor);
      gradient.addColorStop(end, rampTint(share, this.palette));
    });
    fill(pen, pathOf([ramp]), gradient);
  }

  /** `changes` holds the latest change of each link that has had one. */
  drawRoadmap(pen, storey, changes = new Map()) {
    const { nodes, links } = this.trace.roadmap;
    const here = (point) => this.trace.storeyOf(heightOf(point)) === storey;
    const byWeight = Array.from({ length: LINK_WEIGHTS }, () => new Path2D());
    const broken = new Path2D();
    links.forEach(({ from, to, late }, index) => {
      const change = changes.get(index);
      if ((late && !change) || !(here(nodes[from]) || here(nodes[to]))) return;
      const level = Math.round(clamp(change?.weight ?? 0, 0, 1) * (byWeight.length - 1));
      addLine(change?.broken ? broken : byWeight[level],
        [nodes[from], ...change?.bends ?? [], nodes[to]]);
    });
    const faintest = links.length > 5000 ? 0.4 : 0.65;
    byWeight.forEach((path, level) => strokeLinks(pen, path, level, this.palette, faintest));
    strokeBroken(pen, broken, this.palette);
    drawNodes(pen, nodes.filter(here), this.palette, nodes.length > 2000 ? 1.5 : 3);
  }
}
