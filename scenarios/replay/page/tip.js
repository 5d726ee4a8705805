// The note that names an agent: the one under the mouse, or else the one last tapped or clicked.

function describe({ trace, frame, waiting }, agent) {
  const axes = frame.z[agent] === 0 ? [frame.x, frame.y] : [frame.x, frame.y, frame.z];
  const inCells = trace.grid && trace.time_unit === "round";
  const place = axes.map((axis) => axis[agent] / trace.scale);
  const thought = frame.thoughts.find((each) => each.agent === agent);
  return [
    `agent ${agent}: ${groupName(trace, frame.group[agent])}`,
    frame.presence[agent] === CAUGHT ? "caught" : trace.states[frame.state[agent]],
    waiting.includes(agent) && "stands still for a late decision",
    `at ${(inCells ? place.map(Math.floor) : place).join(", ")}`,
    thought && `${durationText(thought.ns)}, ${expansionsText(thought.expansions)}`,
  ].filter(Boolean).join("\n");
}

class Tip {
  constructor(box) {
    this.box = box;
    addEventListener("scroll", () => this.show());
  }

  /** Without a pane, the mouse has left. */
  hover(pane, event) {
    this.mouse = pane && { pane, event };
    this.show();
  }

  follow(pane, agent) {
    this.followed = { pane, agent };
    this.show();
  }

  clear() {
    this.mouse = this.followed = undefined;
    this.show();
  }

  show() {
    const { box, mouse, followed } = this;
    const pointed = mouse && { pane: mouse.pane, agent: mouse.pane.agentAt(mouse.event) };
    const { pane, agent } = [pointed, followed].find((each) => each?.agent !== undefined) ?? {};
    const place = pane?.placeOf(agent);
    box.hidden = !place;
    if (!place) return;
    box.textContent = describe(pane.moment, agent);
    const [x, y] = place;
    const { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = y + 14 + box.offsetHeight < clientHeight;
    box.style.left = `${Math.min(x + 14, clientWidth - box.offsetWidth - 4)}px`;
    box.style.top = `${fitsBelow ? y + 14 : y - 14 - box.offsetHeight}px`;
  }
}
