// One take: its name and outcome, a pane for each storey that is shown, and its charts.

class Card {
  /** `grid` is a ChangingGrid, if the take needs one. */
  constructor(take, panes, charts, grid) {
    Object.assign(this, { take, panes, charts, grid });
    this.outcome = element("span", "outcome", take.outcome);
    this.paneBox = element("div", "panes", ...panes.map((pane) => pane.box));
    const caption = element("div", "caption", element("h2", "", take.name), this.outcome);
    caption.hidden = !take.name && !take.outcome;
    const strips = element("div", "charts", ...charts.map((chart) => chart.box));
    this.box = element("section", "take", caption, this.paneBox, strips);
  }

  draw(position, time, look, stageIsStale) {
    const index = Math.floor(position);
    const cellsChanged = this.grid?.show(index);
    for (const pane of this.panes) {
      if (stageIsStale || cellsChanged) pane.drawStage(look, this.grid?.image);
      pane.drawAction(position, look);
    }
    for (const chart of this.charts) {
      if (stageIsStale) chart.draw(look.palette);
      chart.show(index, time);
    }
    this.outcome.classList.toggle("pending", index < this.take.frames.length - 1);
  }
}

/** Fills the window with the cards, as far as the rest of the page leaves room. */
function layOut(cards, { width, height }) {
  const [box, [{ panes, charts }], aspect] = [byId("takes"), cards, width / height];
  box.style.setProperty("--aspect", aspect);
  box.style.setProperty("--panes", panes.length);
  const rest = document.body.offsetHeight - box.offsetHeight;
  arrange(box, cards.length, aspect * panes.length, { narrowest: 260,
    height: document.documentElement.clientHeight - rest, overhead: charts.length > 0 ? 140 : 40 });
  for (const card of cards) arrange(card.paneBox, panes.length, aspect, {});
}
