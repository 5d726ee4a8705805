// Joins the controls to the panes and charts.

const byId = (id) => document.getElementById(id);
const TOGGLES = ["trails", "cones", "roadmap"];
const MOST_PANES = 4; // with more, a page opens on one storey

/** Sets a grid's columns so that `count` pictures of the stage are as large as can be. */
function arrange(box, count, aspect, overhead = 0) {
  const sizeWith = (columns) => Math.min(box.clientWidth / columns / aspect,
    box.clientHeight / Math.ceil(count / columns) - overhead);
  let best = 1;
  for (let columns = 2; columns <= count; columns++) {
    if (sizeWith(columns) > sizeWith(best)) best = columns;
  }
  box.style.gridTemplateColumns = `repeat(${best}, minmax(0, 1fr))`;
}

function offer(select, options) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  select.hidden = options.length < 2;
}

/** One take: its name, a pane for each storey that is shown, and its charts. */
class Card {
  constructor(take, panes, charts) {
    Object.assign(this, { take, panes, charts });
    this.outcome = element("span", "outcome");
    this.grid = element("div", "panes", ...panes.map((pane) => pane.box));
    const caption = element("div", "caption", element("h2", "", take.name), this.outcome);
    caption.hidden = !take.name && !take.outcome;
    if (!take.name) caption.firstChild.textContent = "\u00a0";
    const strips = element("div", "charts", ...charts.map((chart) => chart.box));
    this.box = element("section", "take", caption, this.grid, strips);
  }

  drawStage(look) {
    for (const pane of this.panes) pane.drawStage(look);
    for (const chart of this.charts) chart.draw(look.palette);
  }

  drawAction(position, time, look) {
    const index = Math.floor(position);
    for (const pane of this.panes) pane.drawAction(position, look);
    for (const chart of this.charts) chart.show(index, time);
    this.outcome.textContent = index === this.take.frames.length - 1 ? this.take.outcome : "";
  }
}

class Player {
  constructor(trace) {
    Object.assign(this, { trace, position: 0, playing: false, cards: [] });
    this.look = { hiddenLayers: new Set() };
    this.camera = new Camera(trace, () => this.redraw(true));
    document.title = byId("title").textContent = trace.title || "Replay";
    this.offerChoices();
    this.listen();
    this.open(new URLSearchParams(location.hash.slice(1)));
  }

  offerChoices() {
    const { heats, storeys, groups, states, roadmap } = this.trace;
    offer(byId("heat"), heats.map((heat, index) => [index, heat[0].heat || "unnamed"]));
    if (heats.length === 1 && heats[0][0].heat) byId("heat").hidden = false;
    offer(byId("storey"), storeys.length < 2 ? [[0, ""]] : [["all", "All storeys"],
      ...storeys.map((_, storey) => [storey, storeyName(this.trace, storey)])]);
    if (storeys.length * heats[0].length > MOST_PANES) byId("storey").value = 0;
    byId("colour").hidden = states.length < 2;
    const { agents } = heats[0][0];
    const set = (id, exists, checked) => {
      byId(id).checked = exists && checked;
      byId(id).parentElement.hidden = !exists;
    };
    set("trails", true, agents <= 300);
    set("cones", groups.some((group) => group.view_range > 0), agents <= 12);
    set("roadmap", roadmap.nodes.length > 0, heats[0][0].changesLinks);
  }

  /** Takes the settings of a URL's fragment; docs/reference/replays.md lists them. */
  open(settings) {
    const number = (key, fallback) => {
      const value = parseFloat(settings.get(key));
      return Number.isFinite(value) ? value : fallback;
    };
    for (const id of ["heat", "storey", "colour", "speed"]) {
      const chosen = [...byId(id).options].find((option) => option.value === settings.get(id));
      if (chosen) chosen.selected = true;
    }
    for (const id of TOGGLES) if (settings.has(id)) byId(id).checked = settings.get(id) !== "0";
    const prefers = (query) => matchMedia(`(prefers-${query})`).matches;
    const theme = settings.get("theme");
    this.setTheme(theme ? theme === "dark" : prefers("color-scheme: dark"));
    this.build();
    const { camera } = this;
    camera.fit();
    Object.assign(camera, { x: number("x", camera.x), y: number("y", camera.y) });
    camera.zoomBy(number("zoom", 1));
    this.seek(settings.get("frame") === "last" ? Infinity : number("frame", 0));
    this.setPlaying(!settings.has("frame") && !prefers("reduced-motion"));
  }

  setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    this.look.palette = readPalette();
    this.look.stage = new Stage(this.trace, this.look.palette);
  }

  /** Makes the cards of the chosen heat and storey. Its longest take sets the time. */
  build() {
    const { trace, camera } = this;
    const heat = this.heat = trace.heats[byId("heat").value];
    const lead = this.lead = heat.reduce((a, b) => (b.end > a.end ? b : a));
    const chosen = byId("storey").value;
    const storeys = chosen === "all" ? [...trace.storeys.keys()] : [+chosen];
    const measures = measuresOf(trace, heat);
    const span = [lead.frames[0].time, lead.end];
    const seek = (time) => this.stopAt(Math.round(lead.positionAt(time)));
    this.cards = heat.map((take) => new Card(take,
      storeys.map((storey) => new Pane(trace, take, storey, camera)),
      measures.map((measure) => new Chart(take, measure, span, seek))));
    byId("takes").replaceChildren(...this.cards.map((card) => card.box));
    byId("scrub").max = this.last = lead.frames.length - 1;
    this.framesPerSecond = trace.time_unit === "s" && span[1] > span[0]
      ? this.last / (span[1] - span[0]) : clamp(this.last / 15, 4, 120);
    this.seek(this.position);
    this.restyle();
  }

  restyle() {
    for (const id of TOGGLES) this.look[id] = byId(id).checked;
    this.look.colour = byId("colour").value;
    const keys = legendOf(this.trace, this.heat, this.look, () => this.redraw());
    byId("legend").replaceChildren(...keys);
    this.layOut();
  }

  layOut() {
    const aspect = this.trace.bounds.width / this.trace.bounds.height;
    const [{ panes, charts }] = this.cards;
    arrange(byId("takes"), this.cards.length, aspect * panes.length, charts.length > 0 ? 130 : 40);
    for (const card of this.cards) arrange(card.grid, panes.length, aspect);
    this.redraw(true);
  }

  seek(position) {
    this.position = clamp(position, 0, this.last);
    this.redraw();
  }

  stopAt(frame) {
    this.setPlaying(false);
    this.seek(frame);
  }

  step(frames) {
    this.stopAt(Math.floor(this.position) + frames);
  }

  setPlaying(playing) {
    if (playing && this.position >= this.last) this.position = 0;
    Object.assign(this, { playing, lastTick: undefined });
    byId("play").ariaPressed = playing;
    this.seek(Math.floor(this.position));
  }

  redraw(stageToo = false) {
    this.stageIsStale ||= stageToo;
    this.request ??= requestAnimationFrame((now) => this.tick(now));
    document.body.ariaBusy = true;
  }

  tick(now) {
    this.request = undefined;
    document.body.ariaBusy = false;
    if (this.playing) {
      const seconds = Math.min((now - (this.lastTick ?? now)) / 1000, 0.25); // a hidden tab waits
      this.lastTick = now;
      this.seek(this.position + seconds * this.framesPerSecond * byId("speed").value);
      if (this.position === this.last) this.setPlaying(false);
    }
    this.draw();
  }

  draw() {
    const { lead, position, look } = this;
    const time = lead.timeAt(position);
    for (const card of this.cards) {
      if (this.stageIsStale) card.drawStage(look);
      card.drawAction(card.take === lead ? position : card.take.positionAt(time), time, look);
    }
    this.stageIsStale = false;
    byId("scrub").value = Math.floor(position);
    byId("clock").textContent = this.clockText(lead.frames[Math.floor(position)].time);
  }

  clockText(time) {
    const { trace: { time_unit: unit }, lead: { end }, framesPerSecond } = this;
    if (unit !== "s") return `${unit} ${+time.toFixed(3)} of ${+end.toFixed(3)}`;
    const decimals = framesPerSecond > 10.5 ? 2 : 1;
    return `${time.toFixed(decimals)} of ${end.toFixed(decimals)} s`;
  }

  listen() {
    byId("play").onclick = () => this.setPlaying(!this.playing);
    byId("back").onclick = () => this.step(-1);
    byId("forward").onclick = () => this.step(1);
    byId("scrub").oninput = (event) => this.stopAt(+event.target.value);
    byId("fit").onclick = () => this.camera.fit();
    byId("theme").onclick = () => {
      this.setTheme(document.documentElement.dataset.theme !== "dark");
      this.restyle();
    };
    byId("heat").onchange = () => {
      this.position = 0;
      this.build();
    };
    byId("storey").onchange = () => this.build();
    for (const id of [...TOGGLES, "colour"]) byId(id).onchange = () => this.restyle();
    new ResizeObserver(() => this.layOut()).observe(byId("takes"));
    window.onhashchange = () => this.open(new URLSearchParams(location.hash.slice(1)));
    window.onkeydown = (event) => this.press(event);
  }

  press(event) {
    const { key, target } = event;
    const belongsToControl = target.matches("select") ||
      (key === " " && target.matches("button, [type=checkbox]"));
    if (belongsToControl || event.ctrlKey || event.metaKey || event.altKey) return;
    const stride = event.shiftKey ? 10 : 1;
    const click = (id) => () => byId(id).click();
    const turn = (id, by) => () => {
      const select = byId(id);
      select.selectedIndex = clamp(select.selectedIndex + by, 0, select.length - 1);
      select.onchange?.();
    };
    const action = {
      " ": click("play"), "0": click("fit"), "d": click("theme"),
      "t": click("trails"), "v": click("cones"), "r": click("roadmap"),
      "arrowleft": () => this.step(-stride), "arrowright": () => this.step(stride),
      "home": () => this.stopAt(0), "end": () => this.stopAt(this.last),
      "arrowup": turn("speed", 1), "arrowdown": turn("speed", -1),
      "pageup": turn("storey", 1), "pagedown": turn("storey", -1),
      "]": turn("heat", 1), "[": turn("heat", -1),
      "+": () => this.camera.zoomBy(1.5), "=": () => this.camera.zoomBy(1.5),
      "-": () => this.camera.zoomBy(1 / 1.5),
    }[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

try {
  new Player(await Trace.load(byId("trace").textContent));
} catch (error) {
  byId("title").textContent = `This replay cannot be shown: ${error.message}`;
  throw error;
}
