// The part of the world that all panes show.

/** Clears a canvas, at its size on the page unless one is given, and gives its context. */
function freshContext(canvas, size = [canvas.clientWidth, canvas.clientHeight]) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  return Object.assign(context, { lineJoin: "round", lineCap: "round" });
}

const limitZoom = (zoom) => +clamp(zoom, 0.5, 2000).toPrecision(4);

class Camera {
  constructor(trace, onMove) {
    Object.assign(this, { bounds: trace.bounds, down: trace.y_down ? 1 : -1, onMove });
    const { x, y, width, height } = trace.bounds;
    this.home = this.rounded({ zoom: 1, x: x + width / 2, y: y + height / 2 });
    Object.assign(this, this.home);
  }

  /** To well below a pixel, so that a few digits of the address give the very same picture. */
  rounded({ zoom, x, y }) {
    const extent = Math.max(this.bounds.width, this.bounds.height) / zoom;
    const decimals = clamp(5 - Math.floor(Math.log10(extent)), 0, 20);
    return { zoom, x: +x.toFixed(decimals), y: +y.toFixed(decimals) };
  }

  moveTo({ zoom = this.zoom, x, y }) {
    Object.assign(this, this.rounded({ zoom: limitZoom(zoom), x, y }));
    this.onMove();
  }

  fit() {
    this.moveTo(this.home);
  }

  pan(box, right, down) {
    const pixel = this.pixelIn(box);
    this.moveTo({ x: this.x - right * pixel, y: this.y - down * pixel * this.down });
  }

  zoomBy(factor, [x, y] = [this.x, this.y]) {
    const zoom = limitZoom(this.zoom * factor);
    const shrink = this.zoom / zoom;
    this.moveTo({ zoom, x: x + (this.x - x) * shrink, y: y + (this.y - y) * shrink });
  }

  /** The world's length of a pixel of a box on the page. */
  pixelIn(box) {
    const room = (length) => Math.max(length - 20, 1);
    const { width, height } = this.bounds;
    return Math.max(width / room(box.clientWidth), height / room(box.clientHeight)) / this.zoom;
  }

  pointAt(box, { clientX, clientY }) {
    const { left, top, width, height } = box.getBoundingClientRect();
    const pixel = this.pixelIn(box);
    return [this.x + (clientX - left - width / 2) * pixel,
      this.y + (clientY - top - height / 2) * pixel * this.down];
  }

  /** Where in the window a box shows a point, if it does. */
  placeIn(box, x, y) {
    const { left, top, width, height } = box.getBoundingClientRect();
    const pixel = this.pixelIn(box);
    const [across, along] = [(x - this.x) / pixel, (y - this.y) / pixel * this.down];
    if (Math.abs(across) > width / 2 || Math.abs(along) > height / 2) return undefined;
    return [left + width / 2 + across, top + height / 2 + along];
  }

  penFor(canvas) {
    const pen = freshContext(canvas);
    const pixel = this.pixelIn(canvas);
    const [across, along] = [canvas.clientWidth * pixel / 2, canvas.clientHeight * pixel / 2];
    pen.translate(canvas.width / 2, canvas.height / 2);
    pen.scale(devicePixelRatio / pixel, devicePixelRatio / pixel * this.down);
    pen.translate(-this.x, -this.y);
    const sees = (x, y, radius) =>
      Math.abs(x - this.x) < across + radius && Math.abs(y - this.y) < along + radius;
    return Object.assign(pen, { pixel, sees });
  }
}
