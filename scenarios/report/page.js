"use strict";

// The page holds the statistics of every choice. This script only shows those that the address
// names, and sorts tables. scope.h says what the attributes mean.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const rowsOf = (table) => [...table.tBodies[0].rows];
const main = document.querySelector("main");
const menus = new Map(all("#choices select").map((menu) => [menu.name, menu]));
const facets = [...menus.keys()].filter((name) => name !== "theme");
const placeIn = (menu, value) => [...menu.options].findIndex((option) => option.value === value);

// Sorting

const collator = new Intl.Collator("en", { numeric: true });

function numberIn(cell) {
  const text = cell.dataset.v ?? cell.firstChild.textContent;
  // "< 0.001" comes just before 0.001.
  const factor = text.startsWith("<") ? 0.999 : 1;
  return factor * parseFloat(text.replace("−", "-").replace(/[<≥≤≈,]/g, ""));
}

function sortKey(title, cell) {
  // The menu has the limits in the order of their sizes.
  const limits = title.dataset.facet === "limit" && menus.get("limit");
  if (limits) return placeIn(limits, cell.textContent);
  return title.classList.contains("t") ? cell.textContent : numberIn(cell);
}

function sortBy(title) {
  const table = title.closest("table");
  const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of title.parentElement.cells) other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const keyed = rowsOf(table).map((row) => [sortKey(title, row.cells[title.cellIndex]), row]);
  // A missing number goes last in either direction.
  keyed.sort(([a], [b]) => typeof a === "string"
    ? sign * collator.compare(a, b) : isNaN(a) - isNaN(b) || sign * (a - b) || 0);
  const body = document.createElement("tbody");
  table.tBodies[0].replaceWith(body);
  for (const [, row] of keyed) body.append(row);
}

// Showing what the menus say

const chosen = (facet) => menus.get(facet)?.value ?? "";

function refuses(facet, value) {
  return chosen(facet) !== "" && ![undefined, chosen(facet), menus.get(facet).dataset.kept]
    .includes(value);
}

function narrow() {
  const scoped = ["needs", ...facets].map((name) => `[data-${name}]`);
  for (const part of all(`section, figure, details, .panel, ${scoped}`, main)) {
    const lacking = part.dataset.needs?.split(" ").some((facet) => !chosen(facet));
    part.toggleAttribute("hidden",
      lacking || facets.some((facet) => refuses(facet, part.dataset[facet])));
  }
  for (const table of all("details:not([hidden]) table")) {
    const titles = all("th[data-facet]", table).map((th) => [th.dataset.facet, th.cellIndex]);
    for (const row of rowsOf(table)) {
      row.hidden = titles.some(([facet, index]) => refuses(facet, row.cells[index].textContent));
    }
  }
  for (const panel of all(".panel:has(g[data-variant])")) {
    panel.hidden ||= !panel.querySelector("g[data-variant]:not([hidden])");
  }
  for (const box of all("figure, details")) {
    box.hidden ||= !box.querySelector(".packed, .warning, :is(.panel, tbody tr):not([hidden])");
  }
  for (const link of all("nav a")) {
    const section = document.querySelector(link.hash);
    link.hidden = section.hidden ||= !section.querySelector(":scope > :not(h2, [hidden])");
  }
}

async function unpack(holder) {
  const bytes = Uint8Array.from(atob(holder.dataset.bytes), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  // This is the report's own markup, in which users' text is escaped as in the rest of the page.
  holder.replaceWith(document.createRange().createContextualFragment(
    await new Response(stream).text()));
}

const overflowWatch = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.parentElement.classList.toggle("scrolls", target.scrollWidth > target.clientWidth);
  }
});

const reportTitle = document.title;

function nameChoice() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const choice = facets.filter(chosen).map((facet) => `${facet} ${chosen(facet)}`).join("; ");
  const sentences = [...asked]
    .filter(([name, value]) => value && (!menus.has(name) || placeIn(menus.get(name), value) < 0))
    .map(([name, value]) => `This report offers no choice of ${name} ${value}.`);
  if (choice) sentences.push(`Showing only ${choice}.`);
  if (choice && !main.querySelector("#section-1 > :is(.packed, .verdict:not([hidden]))")) {
    sentences.push("No comparison fits this choice.");
  }
  const line = document.getElementById("choice");
  line.textContent = sentences.join(" ");
  line.hidden = sentences.length === 0;
  document.title = choice ? `${reportTitle}: ${choice}` : reportTitle;
}

async function show() {
  narrow();
  nameChoice();
  for (const box of all(".scroll")) overflowWatch.observe(box);
  const due = all(".packed:not([aria-busy])")
    .filter((holder) => !holder.closest("[hidden], details:not([open])"));
  if (due.length === 0) return;
  for (const holder of due) holder.setAttribute("aria-busy", "true");
  await Promise.all(due.map(unpack));
  await show();
}

// The address, which alone holds the choice

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (asked.has("map")) asked.delete("domain");
  for (const [name, menu] of menus) {
    menu.selectedIndex = Math.max(placeIn(menu, asked.get(name)), 0);
  }
  document.documentElement.dataset.theme = chosen("theme");
  for (const table of all("[data-opens]")) table.open = chosen(table.dataset.opens) !== "";
  show();
}

function writeAddress({ target: changed }) {
  // A map and a domain are two ways to choose one place.
  const replaced = { map: "domain", domain: "map" }[changed.name];
  const names = [...menus.keys()].filter((name) => chosen(name) && name !== replaced);
  history.pushState(null, "", `#${new URLSearchParams(names.map((name) => [name, chosen(name)]))}`);
  followAddress();
}

document.getElementById("choices").addEventListener("change", writeAddress);
window.addEventListener("hashchange", followAddress);
main.addEventListener("toggle", ({ target }) => {
  if (target.open && target.querySelector(".packed:not([aria-busy])")) show();
}, true);
main.addEventListener("click", ({ target }) => {
  const title = target.closest(".titles th");
  if (title) sortBy(title);
});
// To follow the link would drop the choice from the address.
for (const link of all("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.hash).scrollIntoView();
  });
}
followAddress();
