// A window on the world, and what a mouse or fingers do in it.

const reachOf = ({ pointerType }) => (pointerType === "touch" ? 24 : 8); // in pixels

/** One storey of one take. The stage has a canvas of its own, which most frames leave alone. */
class Pane {
  constructor(trace, take, storey, camera, tip) {
    Object.assign(this, { trace, take, storey, camera, tip, pointers: new Map() });
    this.still = element("canvas", "still");
    this.moving = element("canvas", "moving");
    this.box = element("div", "pane", this.still, this.moving);
    if (trace.storeys.length > 1) {
      this.box.append(element("span", "storey-name", storeyName(trace, storey)));
    }
    this.listen();
  }

  drawStage(look, grid) {
    const pen = this.camera.penFor(this.still);
    look.stage.draw(pen, this.storey, grid);
    if (look.roadmap && !this.take.changesLinks) look.stage.drawRoadmap(pen, this.storey);
    this.box.classList.toggle("zoomed", this.camera.zoom > 1);
  }

  drawAction(position, look) {
    this.moment = new Moment(this.trace, this.take, position, this.storey);
    drawAction(this.camera.penFor(this.moving), this.moment, look);
  }

  agentAt(event, reach = reachOf(event)) {
    const { box, camera } = this;
    return this.moment?.agentAt(...camera.pointAt(box, event), reach * camera.pixelIn(box));
  }

  /** Where in the window an agent is, if this pane shows it. */
  placeOf(agent) {
    const { frame, x, y } = this.moment;
    if (agent >= frame.agents || frame.presence[agent] === GONE) return undefined;
    return this.camera.placeIn(this.box, x[agent], y[agent]);
  }

  listen() {
    const { box, camera, pointers, tip } = this;
    let press = {}; // the latest
    box.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoomBy(Math.exp(-pixels / 400), camera.pointAt(box, event));
    };
    box.onclick = (event) => tip.follow(this, this.agentAt(event, press.reach));
    box.ondblclick = () => camera.fit();
    box.onpointerdown = (event) => {
      if (event.button !== 0) return;
      box.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
      press = { reach: reachOf(event), x: camera.x, y: camera.y };
    };
    box.onpointercancel = () => camera.moveTo(press); // the finger scrolls the page instead
    box.onlostpointercapture = (event) => pointers.delete(event.pointerId);
    box.onpointermove = (event) => {
      if (pointers.has(event.pointerId)) this.drag(event);
      if (event.pointerType !== "touch") tip.hover(this, event);
    };
    box.onpointerleave = () => tip.hover();
  }

  // One pointer pans, and two pinch.
  drag(event) {
    const { box, camera, pointers } = this;
    const last = pointers.get(event.pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, event);
    if (!other) return camera.pan(box, event.clientX - last.clientX, event.clientY - last.clientY);
    const span = (from) =>
      Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) + 1;
    return camera.zoomBy(span(event) / span(last), camera.pointAt(box, other));
  }
}
