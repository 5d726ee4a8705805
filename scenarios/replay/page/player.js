// Keeps the time, and joins the controls to the cards.

class Player {
  constructor(trace) {
    Object.assign(this, { trace, position: 0, playing: false, look: {} });
    this.camera = new Camera(trace, () => this.redraw(true));
    this.tip = new Tip(byId("tip"));
    this.sizes = new ResizeObserver(() => this.redraw(true));
    document.title = byId("title").textContent = trace.title || "Replay";
    offerChoices(trace);
    this.listen();
    listenToKeys(this);
    followAddress(this);
  }

  /** "light", "dark", or "" for the system's. */
  setTheme(theme = document.documentElement.dataset.theme) {
    document.documentElement.dataset.theme = theme;
    this.look.palette = readPalette();
    this.look.stage = new Stage(this.trace, this.look.palette);
    this.build();
  }

  /** Makes the cards of the chosen heat and storey. Its longest take sets the time. */
  build() {
    const { trace, camera, tip, look } = this;
    const heat = this.heat = trace.heats[byId("heat").value];
    const lead = this.lead = heat.reduce((a, b) => (b.end > a.end ? b : a));
    const chosen = byId("storey").value;
    const storeys = chosen === "all" ? [...trace.storeys.keys()] : [+chosen];
    const measures = measuresOf(trace, heat);
    const span = [lead.frames[0].time, lead.end];
    const seek = (time, round) => this.stopAt(round(lead.positionAt(time)));
    this.cards = heat.map((take) => new Card(take,
      storeys.map((storey) => new Pane(trace, take, storey, camera, tip)),
      measures.map((measure) => new Chart(take, measure, span, seek)),
      take.changesCells ? new ChangingGrid(trace, take, look.stage) : undefined));
    byId("takes").replaceChildren(...this.cards.map((card) => card.box));
    tip.clear();
    this.sizes.disconnect();
    for (const card of this.cards) this.sizes.observe(card.paneBox);
    byId("scrub").max = this.last = lead.frames.length - 1;
    this.framesPerSecond = trace.time_unit === "s" && span[1] > span[0]
      ? this.last / (span[1] - span[0]) : clamp(this.last / 15, 4, 120);
    this.seek(this.position);
    this.restyle();
  }

  restyle() {
    for (const id of SWITCHES) this.look[id] = byId(id).checked;
    this.look.colour = byId("colour").value;
    const keys = legendOf(this.trace, this.heat, this.look, () => this.redraw());
    byId("legend").replaceChildren(...keys);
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
      if (this.position === this.last) {
        this.setPlaying(false);
        writeAddress(this);
      }
    }
    this.draw();
  }

  draw() {
    const { lead, position, look, stageIsStale } = this;
    const time = lead.timeAt(position);
    byId("scrub").value = Math.floor(position);
    byId("clock").textContent = this.clockText(lead.frames[Math.floor(position)].time);
    if (stageIsStale) layOut(this.cards, this.trace.bounds);
    for (const card of this.cards) {
      const own = card.take === lead ? position : card.take.positionAt(time);
      card.draw(own, time, look, stageIsStale);
    }
    this.stageIsStale = false;
    this.tip.show();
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
    byId("theme").onclick = () => this.setTheme(
      getComputedStyle(document.documentElement).colorScheme === "dark" ? "light" : "dark");
    byId("heat").onchange = () => {
      this.position = 0;
      this.build();
    };
    byId("storey").onchange = () => this.build();
    for (const id of [...SWITCHES, "colour"]) byId(id).onchange = () => this.restyle();
    // Paper has its own size and colours, and a printer waits for no animation frame.
    for (const query of ["print", "(prefers-color-scheme: dark)"]) {
      matchMedia(query).onchange = () => {
        this.setTheme();
        this.draw();
      };
    }
  }
}

try {
  new Player(await Trace.load(byId("trace").textContent));
} catch (error) {
  byId("title").textContent = `This replay cannot be shown: ${error.message}`;
  throw error;
}
