// Keeps the view and the URL's fragment in step. docs/reference/replays.md lists the settings.

/** Shows the fragment's view. Whatever it leaves out returns to its default. */
function readAddress(player) {
  const settings = new URLSearchParams(location.hash.slice(1));
  const number = (key, fallback) => {
    const value = parseFloat(settings.get(key));
    return Number.isFinite(value) ? value : fallback;
  };
  const { camera, look, trace } = player;
  setControls(settings);
  const hidden = settings.get("hide")?.split(",") ?? [];
  look.hiddenLayers = new Set([...trace.layers.keys()].filter((i) => hidden.includes(`${i}`)));
  player.setTheme(["light", "dark"].find((theme) => theme === settings.get("theme")) ?? "");
  camera.moveTo(
    { zoom: number("zoom", 1), x: number("x", camera.home.x), y: number("y", camera.home.y) });
  player.seek(settings.get("frame") === "last" ? Infinity : number("frame", 0));
  const plays = !settings.has("frame") || settings.get("play") === "1";
  player.setPlaying(plays && !matchMedia("(prefers-reduced-motion)").matches);
}

/** Replaces the history's present entry, so that Back leaves the page in one step. */
function writeAddress({ camera, look, position, playing }) {
  const frame = Math.floor(position);
  const { theme } = document.documentElement.dataset;
  const settings = [
    (frame > 0 || !playing) && ["frame", frame],
    frame > 0 && playing && ["play", 1],
    ...changedControls(),
    look.hiddenLayers.size > 0 && ["hide", [...look.hiddenLayers].join(",")],
    ...["zoom", "x", "y"].map((key) => camera[key] !== camera.home[key] && [key, camera[key]]),
    theme && ["theme", theme],
  ];
  const url = new URL(location);
  url.hash = settings.filter(Boolean).map((pair) => pair.join("=")).join("&");
  if (url.href !== location.href) history.replaceState(null, "", url);
}

// Browsers ration changes of the address, and list each among the pages visited. So it is written
// when an action ends, and not for each frame that is played or each pixel that is dragged.
function followAddress(player) {
  const update = () => writeAddress(player);
  for (const type of ["click", "dblclick", "change", "keyup", "pointerup"]) {
    addEventListener(type, update);
  }
  let wheelAtRest;
  addEventListener("wheel", () => {
    clearTimeout(wheelAtRest);
    wheelAtRest = setTimeout(update, 200);
  });
  addEventListener("hashchange", () => readAddress(player));
  readAddress(player);
}
