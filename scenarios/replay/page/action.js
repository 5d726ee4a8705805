// Draws what moves.

const FEW_AGENTS = 40; // so few get labels, whole trails and a larger least size
const TRAIL_STEPS = 40_000; // of all the agents together, in one picture
const ELSEWHERE_ALPHA = 0.18;
const DEGREE = Math.PI / 180;

/** A take at a position between two frames, as one storey shows it. */
class Moment {
  constructor(trace, take, position, storey) {
    Object.assign(this, { trace, take, storey, index: Math.floor(position) });
    const frame = this.frame = take.frames[this.index];
    const next = take.frames[Math.ceil(position)];
    const { scale } = trace;
    this.waiting = take.lateness[this.index].waiting;
    this.x = new Float64Array(frame.agents);
    this.y = new Float64Array(frame.agents);
    this.here = []; // agents, by their places in the frame
    this.elsewhere = [];
    for (let i = 0; i < frame.agents; i++) {
      if (frame.presence[i] === GONE) continue;
      const dx = (next.x[i] - frame.x[i]) / scale;
      const dy = (next.y[i] - frame.y[i]) / scale;
      const glides = i < next.agents && next.presence[i] !== GONE && !trace.jumps(dx, dy);
      this.x[i] = frame.x[i] / scale + (glides ? dx * (position % 1) : 0);
      this.y[i] = frame.y[i] / scale + (glides ? dy * (position % 1) : 0);
      (trace.storeyOf(frame.z[i] / scale) === storey ? this.here : this.elsewhere).push(i);
    }
    take.applyChanges(this.index, trace.grid);
  }

  groupOf(agent) {
    return this.trace.groups[this.frame.group[agent]];
  }

  /** As it is drawn, which is never too small to see. */
  radiusOf(agent, pixel) {
    const { agents } = this.take;
    const least = agents <= FEW_AGENTS ? 5 : (agents <= 1000 ? 2.25 : 1);
    return Math.max(this.groupOf(agent).radius, least * pixel);
  }

  /** The agent under a point, or within `slack` of it. */
  agentAt(x, y, slack) {
    const gaps = this.here.map(
      (i) => Math.hypot(this.x[i] - x, this.y[i] - y) - this.groupOf(i).radius);
    const least = smallest(gaps);
    return least <= slack ? this.here[gaps.indexOf(least)] : undefined;
  }
}

const colourOfLayer = (trace, layer, palette) =>
  palette.nth(trace.layers[layer].group ?? trace.groups.length + layer);

function drawMark(pen, { kind, radius }, points, colour) {
  const path = new Path2D();
  if (kind === "discs" || kind === "rings") {
    for (const [x, y] of points) addDisc(path, x, y, Math.max(radius, 2.5 * pen.pixel));
  } else if (kind === "segments") {
    for (let i = 1; i < points.length; i += 2) addLine(path, [points[i - 1], points[i]]);
  } else {
    addLine(path, points);
  }
  if (kind === "polygon") path.closePath();
  if (kind === "polygon") fill(pen, path, colour, 0.1);
  if (kind === "discs") fill(pen, path, colour, radius > 0 ? 0.25 : 0.9);
  stroke(pen, path, colour, kind === "discs" ? 0.75 : 1.25, 0.8);
}

function drawMarks(pen, { trace, frame, storey }, look) {
  for (const { points = [], ...mark } of frame.marks) {
    const here = points.filter((point) => trace.storeyOf(heightOf(point)) === storey);
    if (here.length === 0 || look.hiddenLayers.has(mark.layer)) continue;
    const scattered = mark.kind === "discs" || mark.kind === "rings";
    drawMark(pen, mark, scattered ? here : points, colourOfLayer(trace, mark.layer, look.palette));
  }
}

function drawCone(pen, x, y, heading, range, angle, colour) {
  const path = new Path2D();
  if (angle > 0 && angle < 359 * DEGREE) {
    path.moveTo(x, y);
    path.arc(x, y, range, heading - angle / 2, heading + angle / 2);
    path.closePath();
  } else {
    addDisc(path, x, y, range);
  }
  fill(pen, path, colour, 0.06);
  stroke(pen, path, colour, 1, 0.3);
}

function drawCones(pen, moment, colourOf) {
  const { frame, x, y } = moment;
  for (const i of moment.here) {
    const { view_range: range, view_angle: angle } = moment.groupOf(i);
    if (range === 0 || frame.presence[i] !== PRESENT) continue;
    drawCone(pen, x[i], y[i], frame.heading[i] * DEGREE, range, angle, colourOf(i));
  }
}

// Back from now, lifting the pen wherever the agent was away or jumped.
function addTrail(path, moment, agent, length) {
  const { trace, take: { frames }, index, storey } = moment;
  let [lastX, lastY, joined] = [moment.x[agent], moment.y[agent], true];
  path.moveTo(lastX, lastY);
  for (let at = index; at >= Math.max(0, index - length); at--) {
    const frame = frames[at];
    const x = frame.x[agent] / trace.scale;
    const y = frame.y[agent] / trace.scale;
    const seen = agent < frame.agents && frame.presence[agent] !== GONE &&
      trace.storeyOf(frame.z[agent] / trace.scale) === storey;
    if (seen && joined && !trace.jumps(x - lastX, y - lastY)) path.lineTo(x, y);
    else if (seen) path.moveTo(x, y);
    [lastX, lastY, joined] = [x, y, seen];
  }
}

function drawTrails(pen, moment, colourOf) {
  const few = moment.take.agents <= FEW_AGENTS;
  const agents = few ? moment.here
    : moment.here.filter((i) => pen.sees(moment.x[i], moment.y[i], 0));
  const affordable = Math.ceil(TRAIL_STEPS / (few ? agents.length : 2 * agents.length));
  for (const [colour, members] of Map.groupBy(agents, colourOf)) {
    const draw = (length, pixels, alpha) => {
      const path = new Path2D();
      for (const i of members) addTrail(path, moment, i, Math.min(length, affordable));
      stroke(pen, path, colour, pixels, alpha);
    };
    if (few) draw(Infinity, 1.5, moment.take.agents > 4 ? 0.3 : 0.45);
    draw(25, few ? 2.25 : 0.9, few ? 0.7 : 0.4); // below a pixel, a line is drawn much faster
  }
}

function drawCross(pen, x, y, size, colour, palette) {
  const path = new Path2D();
  addLine(path, [[x - size, y - size], [x + size, y + size]]);
  addLine(path, [[x - size, y + size], [x + size, y - size]]);
  stroke(pen, path, palette.floor, 4.5);
  stroke(pen, path, colour, 2.5);
}

function drawBody(pen, x, y, radius, heading, palette) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  if (radius < 4.5 * pen.pixel) return;
  pen.moveTo(x, y);
  pen.lineTo(x + radius * Math.cos(heading), y + radius * Math.sin(heading));
  Object.assign(pen, { strokeStyle: palette.floor, lineWidth: 1.25 * pen.pixel }).stroke();
}

function drawAgents(pen, moment, agents, colourOf, palette) {
  const { frame } = moment;
  for (const [colour, members] of Map.groupBy(agents, colourOf)) {
    pen.fillStyle = colour;
    for (const i of members) {
      const [x, y, radius] = [moment.x[i], moment.y[i], moment.radiusOf(i, pen.pixel)];
      if (frame.presence[i] === CAUGHT || !pen.sees(x, y, radius)) continue;
      // A square is several times cheaper, and at this size looks the same.
      if (radius < 2 * pen.pixel) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else drawBody(pen, x, y, radius, frame.heading[i] * DEGREE, palette);
    }
  }
}

// Larger than the captor that may stand on them.
function drawCaught(pen, moment, colourOf, palette) {
  for (const i of moment.here) {
    if (moment.frame.presence[i] !== CAUGHT) continue;
    const size = 1.25 * moment.radiusOf(i, pen.pixel);
    drawCross(pen, moment.x[i], moment.y[i], size, colourOf(i), palette);
  }
}

const writeLate = (pen, x, y, lift, palette) =>
  write(pen, "late", x, y, lift, { ...palette, ink: palette.alarm });

function drawLabels(pen, moment, palette) {
  const { trace, take, frame, x, y } = moment;
  const waiting = new Set(moment.waiting);
  for (const i of moment.here) {
    if (frame.presence[i] !== PRESENT) continue;
    const state = take.agents <= FEW_AGENTS && trace.states[frame.state[i]];
    const lift = moment.radiusOf(i, pen.pixel) / pen.pixel + 8;
    if (waiting.has(i)) writeLate(pen, x[i], y[i], lift, palette);
    else if (state) write(pen, state, x[i], y[i], lift, palette);
  }
}

function drawAction(pen, moment, look) {
  const { palette } = look;
  const colours = moment.frame[look.colour];
  const colourOf = (agent) => palette.nth(colours[agent]);
  if (look.roadmap && moment.take.changesLinks) {
    look.stage.drawRoadmap(pen, moment.storey, moment.take.links);
  }
  if (look.cones) drawCones(pen, moment, colourOf);
  drawMarks(pen, moment, look);
  if (look.trails) drawTrails(pen, moment, colourOf);
  pen.globalAlpha = ELSEWHERE_ALPHA;
  drawAgents(pen, moment, moment.elsewhere, colourOf, palette);
  pen.globalAlpha = 1;
  drawCaught(pen, moment, colourOf, palette);
  drawAgents(pen, moment, moment.here, colourOf, palette);
  if (moment.take.agents <= FEW_AGENTS || moment.waiting.length > 0) {
    drawLabels(pen, moment, palette);
  }
}
