// Reads a trace, as `chase replay` has checked and rewritten it. docs/formats.md has the format.

const PRESENT = 0;
const CAUGHT = 1;
const GONE = 2;
const COLUMNS = {
  x: Int32Array, y: Int32Array, z: Int32Array, heading: Int16Array,
  group: Uint16Array, state: Uint8Array, presence: Uint8Array,
};
const HEIGHT_SLACK = 0.01; // heights are rounded, and a floor lies exactly at its storey's base

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const greatest = (values, least = -Infinity) => values.reduce((a, b) => Math.max(a, b), least);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const heightOf = (point) => point[2] ?? 0;
const isRamp = ({ kind, low, high }) => kind === "floor" && high - low > HEIGHT_SLACK;
const groupName = (trace, group) => trace.groups[group].name || `group ${group}`;
const storeyName = (trace, storey) => trace.storeys[storey].name ?? `storey ${storey}`;

async function* linesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const reader = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = part.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

// Frames share a column for as long as it stays the same.
function decodeFrame(line, last) {
  const frame = {
    thoughts: [], marks: [], cells: [], beliefs: [], links: [], numbers: [], ...line,
  };
  line.kept?.forEach((place, i) => {
    if (place > 0) frame.marks[i].points = last.marks[place - 1].points;
  });
  frame.agents ??= last?.agents ?? 0;
  for (const [name, Column] of Object.entries(COLUMNS)) {
    const changes = line[name];
    if (!changes && last?.agents === frame.agents) {
      frame[name] = last[name];
      continue;
    }
    const column = frame[name] = new Column(frame.agents);
    if (last) column.set(last[name].subarray(0, frame.agents));
    if (changes) for (let i = 0; i < column.length; i++) column[i] += changes[i];
  }
  return frame;
}

class Take {
  constructor(line, frames) {
    Object.assign(this, { name: "", heat: "", outcome: "" }, line, { frames });
    this.end = frames.at(-1).time;
    this.agents = greatest(frames.map((frame) => frame.agents));
    this.changesLinks = frames.some((frame) => frame.links.length > 0);
    this.changesCells = frames.some((frame) => frame.cells.length + frame.beliefs.length > 0);
    this.limited = this.limit_ns > 0 || this.limit_expansions > 0;
    this.lateness = latenessOf(this);
    this.forgetChanges();
  }

  /** The frame at a time, with a fraction of the way to the next. */
  positionAt(time) {
    let [low, high] = [0, this.frames.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.frames[middle].time <= time) low = middle;
      else high = middle;
    }
    const [from, to] = [this.frames[low].time, this.frames[high]?.time];
    return to > from ? low + Math.max(0, (time - from) / (to - from)) : low;
  }

  timeAt(position) {
    const from = this.frames[Math.floor(position)].time;
    return from + (this.frames[Math.ceil(position)].time - from) * (position % 1);
  }

  forgetChanges() {
    this.cells = new Map();
    this.beliefs = new Map();
    this.links = new Map();
    this.framesApplied = 0;
  }

  /** Brings `cells`, `beliefs` and `links`, the latest change of each, to a frame. */
  applyChanges(index, grid) {
    if (index + 1 < this.framesApplied) this.forgetChanges();
    for (; this.framesApplied <= index; this.framesApplied++) {
      const frame = this.frames[this.framesApplied];
      for (const change of frame.links) this.links.set(change.link, change);
      for (const { x, y, cost } of frame.beliefs) this.beliefs.set(y * grid.width + x, cost);
      for (const { x, y, cost } of frame.cells) this.cells.set(y * grid.width + x, cost);
    }
  }
}

class Trace {
  static async load(base64) {
    const lines = linesOf(base64);
    const next = async () => (await lines.next()).value;
    const head = await next();
    const takes = [];
    while (takes.length < head.takes) {
      const line = await next();
      const frames = [];
      while (frames.length < line.frames) frames.push(decodeFrame(await next(), frames.at(-1)));
      takes.push(new Take(line, frames));
    }
    return new Trace(head, takes);
  }

  constructor(head, takes) {
    const blank = { title: "", groups: [], states: [], layers: [], series: [], storeys: [] };
    Object.assign(this, blank, { time_unit: "", shapes: [] }, head, { takes });
    this.roadmap = { nodes: [], links: [], ...head.roadmap };
    this.heats = [...Map.groupBy(takes, (take) => take.heat).values()];
    this.bounds = this.measure();
    for (const shape of this.shapes) this.placeShape(shape);
  }

  storeyOf(z) {
    let storey = 0;
    while (this.storeys[storey + 1]?.base <= z + HEIGHT_SLACK) storey++;
    return storey;
  }

  /** A wall that ends at the next floor is not on it, but a ramp that ends there is. */
  placeShape(shape) {
    const heights = shape.outline.map(heightOf);
    [shape.low, shape.high] = [smallest(heights), greatest(heights)];
    const rise = shape.kind === "floor" ? 0 : Math.max(0, shape.height - 2 * HEIGHT_SLACK);
    shape.firstStorey = this.storeyOf(shape.low);
    shape.lastStorey = this.storeyOf(shape.high + rise);
  }

  /** Whether an agent that moves so far in a frame has gone round a periodic world. */
  jumps(dx, dy) {
    return (this.period_x > 0 && Math.abs(dx) > this.period_x / 2) ||
      (this.period_y > 0 && Math.abs(dy) > this.period_y / 2);
  }

  measure() {
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    const cover = (x, y) => {
      left = Math.min(left, x);
      right = Math.max(right, x);
      bottom = Math.min(bottom, y);
      top = Math.max(top, y);
    };
    const coverBox = ([x, y], width, height) => {
      cover(x, y);
      cover(x + width, y + height);
    };
    const { grid, terrain, scale } = this;
    if (grid.costs) {
      coverBox(grid.origin, grid.width * grid.cell_size, grid.height * grid.cell_size);
    }
    if (terrain.heights) {
      coverBox(terrain.origin, (terrain.columns - 1) * terrain.step_x,
        (terrain.rows - 1) * terrain.step_y);
    }
    for (const [x, y] of this.shapes.flatMap((shape) => shape.outline)) cover(x, y);
    for (const [x, y] of this.roadmap.nodes) cover(x, y);
    for (const frame of this.takes.flatMap((take) => take.frames)) {
      for (let i = 0; i < frame.agents; i++) {
        if (frame.presence[i] === GONE) continue;
        const { radius } = this.groups[frame.group[i]];
        cover(frame.x[i] / scale - radius, frame.y[i] / scale - radius);
        cover(frame.x[i] / scale + radius, frame.y[i] / scale + radius);
      }
    }
    if (left > right) cover(0, 0);
    return { x: left, y: bottom, width: right - left || 1, height: top - bottom || 1 };
  }
}
