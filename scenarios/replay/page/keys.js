// The keyboard. Its keys work the replay whichever control was clicked last. Only a control that
// was reached by Tab keeps the few keys that it needs, until Escape lets it go.

const MENU_KEYS = [" ", "ArrowUp", "ArrowDown", "Home", "End", "PageUp", "PageDown"];

function actionsOf(player) {
  const turn = (id, by) => isOffered(id) && (() => {
    const menu = byId(id);
    const index = clamp(menu.selectedIndex + by, 0, menu.length - 1);
    if (index === menu.selectedIndex) return;
    menu.selectedIndex = index;
    menu.onchange?.();
  });
  const flip = (id) => isOffered(id) && (() => {
    byId(id).checked = !byId(id).checked;
    byId(id).onchange();
  });
  const step = (by) => (event) => player.step(event.shiftKey ? 10 * by : by);
  const zoom = (factor) => () => player.camera.zoomBy(factor);
  return {
    " ": byId("play").onclick, "0": byId("fit").onclick, "d": byId("theme").onclick,
    "t": flip("trails"), "v": flip("cones"), "r": flip("roadmap"),
    "arrowleft": step(-1), "arrowright": step(1),
    "home": () => player.stopAt(0), "end": () => player.stopAt(player.last),
    "arrowup": turn("speed", 1), "arrowdown": turn("speed", -1),
    "pageup": turn("storey", 1), "pagedown": turn("storey", -1),
    "]": turn("heat", 1), "[": turn("heat", -1),
    "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5),
  };
}

function listenToKeys(player) {
  const actions = actionsOf(player);
  let tabbed = false;
  addEventListener("pointerdown", () => { tabbed = false; });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Tab") tabbed = true;
    if (key === "Escape") target.blur();
    const needed = target.matches("select") ? MENU_KEYS.includes(key)
      : key === " " && target.matches("button, [type=checkbox]");
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) &&
      !event.getModifierState("AltGraph"); // which many layouts need for [ and ]
    const action = actions[key.toLowerCase()];
    if (!action || isShortcut || (tabbed && needed)) return;
    event.preventDefault();
    if (!tabbed) target.blur();
    action(event);
  });
}
