// The menus and switches. Each holds one setting of the view, under the id that the address uses.

const MENUS = ["heat", "storey", "colour", "speed"];
const SWITCHES = ["trails", "cones", "roadmap"];
const MOST_PANES = 4; // with more, a page opens on one storey

const isOffered = (id) => !byId(id).closest("[hidden]");

/** Offers the choices that a trace has, and makes the fitting ones the defaults. */
function offerChoices(trace) {
  const { heats, storeys, groups, states, roadmap } = trace;
  const menu = (id, options, first) => {
    byId(id).replaceChildren(
      ...options.map(([value, text]) => new Option(text, value, value === first)));
    byId(id).hidden = options.length < 2;
  };
  menu("heat", heats.map((heat, index) => [index, heat[0].heat || "unnamed"]), 0);
  if (heats[0][0].heat) byId("heat").hidden = false;
  const each = storeys.map((_, storey) => [storey, storeyName(trace, storey)]);
  menu("storey", each.length < 2 ? [[0, ""]] : [["all", "All storeys"], ...each],
    each.length < 2 || each.length * heats[0].length > MOST_PANES ? 0 : "all");
  byId("colour").hidden = states.length < 2;
  const toggle = (id, exists, on) => {
    byId(id).defaultChecked = exists && on;
    byId(id).parentElement.hidden = !exists;
  };
  const { agents, changesLinks } = heats[0][0];
  toggle("trails", true, agents <= 300);
  toggle("cones", groups.some((group) => group.view_range > 0), agents <= 12);
  toggle("roadmap", roadmap.nodes.length > 0, changesLinks);
}

/** A control whose setting is absent, or is none of its choices, returns to its default. */
function setControls(settings) {
  const given = (id) => (isOffered(id) ? settings.get(id) : null);
  for (const id of MENUS) {
    const options = [...byId(id).options];
    (options.find((option) => option.value === given(id)) ??
      options.find((option) => option.defaultSelected)).selected = true;
  }
  for (const id of SWITCHES) {
    byId(id).checked = given(id) === null ? byId(id).defaultChecked : given(id) !== "0";
  }
}

/** The settings that differ from their defaults, as pairs. */
const changedControls = () => [
  ...MENUS.map(byId).filter((menu) => !menu.selectedOptions[0].defaultSelected)
    .map((menu) => [menu.id, menu.value]),
  ...SWITCHES.map(byId).filter((box) => box.checked !== box.defaultChecked)
    .map((box) => [box.id, Number(box.checked)])];
