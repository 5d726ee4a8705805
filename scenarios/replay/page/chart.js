// The strips under a take: a value for each frame, on axes that the takes of a heat share.

const numberText = (value) => value.toLocaleString("en", Math.abs(value) >= 100
  ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
const expansionsText = (count) => `${numberText(count)} expansion${count === 1 ? "" : "s"}`;

function durationText(ns) {
  const power = clamp(Math.floor(Math.log10(ns) / 3), 0, 3);
  return `${numberText(ns / 1000 ** power)} ${["ns", "µs", "ms", "s"][power]}`;
}

function thinkingOf(heat) {
  const anyThought = (test) =>
    heat.some((take) => take.frames.some((frame) => frame.thoughts.some(test)));
  if (!anyThought(() => true)) return [];
  const timed = !heat.some((take) => take.limit_expansions > 0) && anyThought(({ ns }) => ns > 0);
  const unit = timed ? "ns" : "expansions";
  const mean = anyThought(({ agent }) => agent === undefined);
  return [{
    name: `${timed ? "Thinking time" : "Expansions"} per move${mean ? ", mean" : ""}`,
    bars: true,
    text: timed ? durationText : expansionsText,
    limitOf: (take) => take[`limit_${unit}`],
    read: ({ thoughts }) =>
      (thoughts.length > 0 ? greatest(thoughts.map((thought) => thought[unit])) : undefined),
  }];
}

/** What there is to chart in a heat. Bars have a logarithmic scale, and lines a linear one. */
function measuresOf(trace, heat) {
  const series = trace.series.map((name, index) =>
    ({ name, text: numberText, limitOf: () => 0, read: (frame) => frame.numbers[index] }));
  return [...thinkingOf(heat), ...series].flatMap((measure) => {
    const values = heat.flatMap((take) => take.frames.map(measure.read))
      .filter((value) => value !== undefined);
    if (values.length === 0) return [];
    const all = [...values, ...heat.map(measure.limitOf)];
    const scale = measure.bars ? (value) => Math.log1p(Math.max(value, 0)) : (value) => value;
    const low = scale(measure.bars ? smallest(values) / 3 : smallest(all));
    const range = scale(greatest(all)) - low || 1;
    return [{ ...measure, share: (value) => (scale(value) - low) / range }];
  });
}

// A bar ends at the frame that its decision led to. Overruns go on top, so that none is hidden.
function drawBars(pen, points, step, bottom, palette) {
  const gap = step > 5 ? 1 : 0;
  for (const over of [false, true]) {
    pen.fillStyle = over ? palette.alarm : palette.link;
    for (const [x, y, late] of points) {
      if (late !== over) continue;
      const left = Math.floor(x - step);
      pen.fillRect(left, y, Math.max(Math.floor(x) - left - gap, 1), bottom - y);
    }
  }
}

const strokeLimit = (pen, path, palette) => stroke(pen, path, palette.alarm, 1, 1, [4, 3]);

class Chart {
  /** `span` is the heat's first and last time. `seek` goes to a time, and rounds it to a frame. */
  constructor(take, measure, span, seek) {
    Object.assign(this, { take, measure, span, limit: measure.limitOf(take) });
    this.values = take.frames.map(measure.read);
    this.overruns = take.lateness.map(({ overruns }) => (measure.bars ? overruns : 0));
    this.reading = element("span", "reading");
    this.canvas = element("canvas", "");
    this.cursor = element("div", "cursor");
    const plot = element("div", "plot", this.canvas, this.cursor);
    const summary = element("span", "summary", this.summary());
    const caption = element("div", "caption", this.reading, summary);
    this.box = element("div", measure.bars ? "chart bars" : "chart", caption, plot);
    plot.onclick = ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      const time = span[0] + (span[1] - span[0]) * (clientX - left) / width;
      seek(time, measure.bars ? Math.ceil : Math.round);
    };
    plot.onpointerdown = (event) => plot.setPointerCapture(event.pointerId);
    plot.onpointermove = (event) => {
      const scrolls = Math.abs(event.movementY) > Math.abs(event.movementX);
      if (event.buttons === 1 && !scrolls) plot.onclick(event);
    };
  }

  summary() {
    const { name, text, bars } = this.measure;
    if (!bars) return name;
    const over = this.overruns.reduce((sum, count) => sum + count, 0);
    if (over === 0 && !(this.limit > 0)) return `${name} (log)`;
    const limit = this.limit > 0 ? ` of ${text(this.limit)}` : "";
    return `${name} (log) · ${numberText(over)} over the limit${limit}`;
  }

  shareOf(time) {
    return (time - this.span[0]) / (this.span[1] - this.span[0] || 1);
  }

  draw(palette) {
    const pen = Object.assign(freshContext(this.canvas), { pixel: 1, lineCap: "butt" });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const yOf = (value) => height - 2 - this.measure.share(value) * (height - 4);
    const points = this.values.flatMap((value, i) => (value === undefined ? []
      : [[this.shareOf(this.take.frames[i].time) * width, yOf(value), this.overruns[i] > 0]]));
    const rule = (y) => new Path2D(`M0 ${y}H${width}`);
    stroke(pen, rule(height - 0.5), palette.line, 1);
    if (this.measure.bars) {
      const step = (this.shareOf(this.take.end) * width) / Math.max(this.values.length - 1, 1);
      drawBars(pen, points, step, height, palette);
    } else {
      const line = new Path2D();
      addLine(line, points);
      stroke(pen, line, palette.accent, 1.5);
    }
    if (this.limit > 0) strokeLimit(pen, rule(yOf(this.limit)), palette);
  }

  show(index, time) {
    const [value, overruns] = [this.values[index], this.overruns[index]];
    const waits = this.measure.bars && this.take.lateness[index].waiting.length > 0;
    const idle = waits ? "stands still, late" : "–";
    const late = overruns > 1 ? `, ${numberText(overruns)} late` : ", late";
    this.reading.textContent =
      value === undefined ? idle : this.measure.text(value) + (overruns > 0 ? late : "");
    this.reading.classList.toggle("over", overruns > 0 || waits);
    this.cursor.style.left = `calc((100% - 1px) * ${this.shareOf(time)})`;
  }
}
