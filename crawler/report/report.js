"use strict";
// Rows arrive as HTML that was escaped when the report was written.
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };
const MORE_ROWS = 200;
const search = document.getElementById("search");
const sections = new Map();
let loading = true;

function searchable(html) {
  return html.replace(/<[^>]*>/g, " ").replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]).toLowerCase();
}

function show(section) {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const kind = section.filter.value;
  const found = section.rows.filter((row) => (!kind || row.kind === kind) && terms.every((t) => row.text.includes(t)));
  const shown = found.slice(0, section.limit);
  section.list.innerHTML = shown.map((row) => row.html).join("");
  section.count.textContent = `${shown.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  if (loading) section.count.textContent += " so far";
  section.more.hidden = shown.length === found.length;
}

function restart(section) {
  section.limit = Number(section.list.dataset.page);
  section.touched = true;
  show(section);
}

for (const list of document.querySelectorAll("section > ul")) {
  const element = list.parentElement;
  const [filter, count, more] = ["select", "output", "button"].map((tag) => element.querySelector(tag));
  const section = { list, filter, count, more, rows: [], limit: Number(list.dataset.page), touched: false };
  sections.set(element.id, section);
  filter.addEventListener("change", () => restart(section));
  more.addEventListener("click", () => {
    section.limit += MORE_ROWS;
    section.touched = true;
    show(section);
  });
  for (const reason of element.querySelectorAll("[data-kind]")) {
    reason.addEventListener("click", () => {
      filter.value = filter.value === reason.dataset.kind ? "" : reason.dataset.kind;
      restart(section);
    });
  }
}
search.addEventListener("input", () => sections.forEach(restart));

document.addEventListener("DOMContentLoaded", async () => {
  for (const parcel of document.querySelectorAll("script[data-rows]")) {
    const packed = atob(parcel.textContent);
    const bytes = new Uint8Array(packed.length);
    for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    const { rows } = sections.get(parcel.dataset.rows);
    for (const [kind, html] of await new Response(stream).json()) rows.push({ kind, html, text: searchable(html) });
    parcel.remove();
  }
  loading = false;
  // A browser may have restored the search or a filter from before a reload.
  sections.forEach((section) => (section.touched || search.value || section.filter.value) && show(section));
  document.body.dataset.ready = "true";
});
