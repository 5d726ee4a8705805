"use strict";

// The page is whole without this script, which adds sorting, choosing and the theme.

const FACETS = ["scene", "setting", "domain", "map", "hunter", "limit", "variant", "metric"];
const chosen = new Map();
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const rowsOf = (table) => [...table.tBodies[0].rows];
const collator = new Intl.Collator("en", { numeric: true });

function numberIn(cell) {
  const text = cell.dataset.v ?? cell.firstChild.textContent;
  // "< 0.001" comes just before 0.001.
  const factor = text.startsWith("<") ? 0.999 : 1;
  return factor * parseFloat(text.replace("−", "-").replace(/[<≥≤≈,]/g, ""));
}

function sortBy(title) {
  const table = title.closest("table");
  const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of title.parentElement.cells) other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const isText = title.classList.contains("t");
  const keyOf = (cell) => (isText ? cell.textContent : numberIn(cell));
  const keyed = rowsOf(table).map((row) => [keyOf(row.cells[title.cellIndex]), row]);
  // A missing number goes last in either direction.
  keyed.sort(([a], [b]) =>
    isText ? sign * collator.compare(a, b) : isNaN(a) - isNaN(b) || sign * (a - b) || 0);
  const body = document.createElement("tbody");
  table.tBodies[0].replaceWith(body);
  for (const [, row] of keyed) body.append(row);
}

function valuesOf(facet) {
  const values = new Set();
  for (const title of all(`th[data-facet="${facet}"]`)) {
    const rows = rowsOf(title.closest("table"));
    for (const row of rows) values.add(row.cells[title.cellIndex].textContent);
  }
  values.delete("");
  return [...values];
}

function applyChoices() {
  const refused = (facet, value) => value !== undefined && (chosen.get(facet) ?? value) !== value;
  for (const part of all("section, figure, nav a")) {
    part.hidden = FACETS.some((facet) => refused(facet, part.dataset[facet]));
  }
  for (const table of all("table")) {
    const titles = all("th[data-facet]", table).map((th) => [th.dataset.facet, th.cellIndex]);
    for (const row of rowsOf(table)) {
      row.hidden = titles.some(([facet, index]) => refused(facet, row.cells[index].textContent));
    }
  }
}

function choose(facet, value) {
  chosen.set(facet, value || undefined);
  applyChoices();
  // Whoever picks a map wants the tables by map, which start folded.
  if (!value || !["domain", "map"].includes(facet)) return;
  for (const title of all(`th[data-facet="${facet}"]`)) title.closest("details").open = true;
}

function addMenu(name, first, values, onChange) {
  const menu = document.createElement("select");
  menu.name = name;
  menu.append(new Option(first, ""), ...values.map((value) => new Option(value, value)));
  menu.addEventListener("change", () => onChange(menu.value));
  const label = document.createElement("label");
  label.append(name[0].toUpperCase() + name.slice(1), menu);
  document.getElementById("choices").append(label);
}

for (const title of all(".titles th")) title.addEventListener("click", () => sortBy(title));
for (const facet of FACETS) {
  const values = valuesOf(facet);
  if (values.length > 1) addMenu(facet, "all", values, (value) => choose(facet, value));
}
addMenu("theme", "automatic", ["light", "dark"], (theme) => {
  document.documentElement.dataset.theme = theme;
});
