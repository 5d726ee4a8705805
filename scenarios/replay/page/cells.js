// A grid as an image with a pixel for each cell, so that no seam shows between two at any zoom.

const PLAIN = 100; // costs are in hundredths, and 0 is blocked
const VEIL = 0.75; // how far a cell fades toward what the agents wrongly take it for

const costTint = (cost) => clamp(0.25 + Math.log10(cost / PLAIN) / 2, 0.1, 0.9);

/** Gives the channels of a cell from its cost now, on the map, and in the agents' belief. */
function cellPainter(palette) {
  const [floor, wall, closed, costly] =
    [palette.floor, palette.wall, palette.closed, palette.costly].map(channelsOf);
  const truthOf = (cost, mapped) => {
    if (cost === 0) return mapped === 0 ? wall : closed;
    return cost === PLAIN ? floor : mix(floor, costly, costTint(cost));
  };
  return (cost, mapped = cost, believed = cost) => (believed === cost ? truthOf(cost, mapped)
    : mix(truthOf(cost, mapped), believed === 0 ? wall : floor, VEIL));
}

const firstBelief = ({ belief }, mapped) => mapped || (belief === "open" ? PLAIN : 0);

function gridImage(trace, palette) {
  const { width, height, costs } = trace.grid;
  const channels = cellPainter(palette);
  return paintImage(width, height,
    (cell) => channels(costs[cell], costs[cell], firstBelief(trace, costs[cell])));
}

/** A take's own copy of the stage's grid, which follows its changes. */
class ChangingGrid {
  constructor(trace, take, stage) {
    Object.assign(this, { trace, take, channels: cellPainter(stage.palette), framesShown: 0 });
    this.image = new OffscreenCanvas(trace.grid.width, trace.grid.height);
    this.pen = this.image.getContext("2d");
    this.pen.drawImage(stage.grid, 0, 0);
  }

  /** Goes forward or back to a frame, and says whether any cell was painted on the way. */
  show(index) {
    const { take, framesShown } = this;
    take.applyChanges(index, this.trace.grid);
    this.framesShown = index + 1;
    const changes = take.frames
      .slice(Math.min(framesShown, index + 1), Math.max(framesShown, index + 1))
      .flatMap((frame) => [...frame.cells, ...frame.beliefs]);
    for (const { x, y } of changes) this.paint(x, y);
    return changes.length > 0;
  }

  paint(x, y) {
    const { trace, take, pen } = this;
    const cell = y * trace.grid.width + x;
    const mapped = trace.grid.costs[cell];
    const cost = take.cells.get(cell) ?? mapped;
    const believed = trace.belief ? take.beliefs.get(cell) ?? firstBelief(trace, mapped) : cost;
    pen.fillStyle = `rgb(${this.channels(cost, mapped, believed)})`;
    pen.fillRect(x, y, 1, 1);
  }
}
