// The report's table. It is inlined and hashed, so keep it ASCII. Text reaches the page only as text nodes.
"use strict";

const PAGE = 100; // rows that are built at a time
const SITES = 5; // whose code is shown until more are asked for
const KINDS = { workaround: "Workarounds", skip: "Skips", version: "Version tests", todo: "TODOs", gate: "Gates" };

const byId = (id) => document.getElementById(id);
const { markers, files: fileList, verdicts, context } = JSON.parse(byId("data").textContent);
const files = new Map(fileList.map(([path, url, lines]) => [path, { url, lines }]));
const controls = { search: byId("search"), verdict: byId("verdict"), kind: byId("kind") };
const onlyGates = markers.every((marker) => marker.kind === "gate");
const opened = new Set();
let order = { column: "verdict", sign: 1 };
let matching = [];
let built = 0;

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const linked = (url, text) => (url ? make("a", { href: url }, text) : text);
const tracking = (marker) => marker.links.filter((link) => link.role !== "related");

// Choosing and ordering

const collator = new Intl.Collator("en", { numeric: true });
const sortKeys = {
  marker: (marker) => marker.id,
  verdict: (marker) => verdicts.indexOf(marker.verdict),
  where: (marker) => marker.sites[0]?.slice(0, 2).join(":"),
  ticket: (marker) => tracking(marker)[0]?.short,
  added: (marker) => marker.added,
};
let sorted = markers;

function sort() {
  const keyed = markers.map((marker) => [sortKeys[order.column](marker) ?? "", marker]);
  const compare = order.column === "verdict" ? (a, b) => a - b : collator.compare;
  // A marker with no value comes last in either direction.
  keyed.sort(([a], [b]) => (a === "") - (b === "") || order.sign * compare(a, b));
  sorted = keyed.map(([, marker]) => marker);
  for (const button of document.querySelectorAll("[data-sort]")) {
    if (button.dataset.sort !== order.column) button.parentNode.removeAttribute("aria-sort");
    else button.parentNode.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
  }
}

function searchable(marker) {
  marker.text ??= [
    marker.id, marker.label, marker.verdict, marker.reason, marker.added,
    ...marker.sites.map(([path, line, , test]) => `${path}:${line} ${test ?? ""}`),
    ...marker.links.map((link) => link.ref),
  ].join("\n").toLowerCase();
  return marker.text;
}

function refresh() {
  const words = controls.search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const verdict = controls.verdict.value;
  const kind = controls.kind.value;
  const found = sorted.filter(
    (marker) => (!verdict || marker.verdict === verdict) && words.every((word) => searchable(marker).includes(word)),
  );
  matching = found.filter((marker) => (kind ? marker.kind === kind : onlyGates || marker.kind !== "gate"));
  const hidden = kind ? 0 : found.length - matching.length;
  byId("gates").hidden = !hidden;
  byId("gates").textContent = `Show ${count(hidden, "gate")} instead`;
  byId("count").textContent = matching.length ? `${count(matching.length, "marker")}.` : "No marker matches.";
  byId("table").hidden = !matching.length;
  byId("rows").replaceChildren();
  built = 0;
  extend();
}

// Returns the button of the first new row.
function extend() {
  const rows = matching.slice(built, built + PAGE).flatMap(rowsOf);
  byId("rows").append(...rows);
  built = Math.min(built + PAGE, matching.length);
  const left = matching.length - built;
  byId("more").hidden = !left;
  byId("more").textContent = left > PAGE ? `Show ${PAGE} more of ${number(left)}` : `Show the last ${number(left)}`;
  return rows[0]?.querySelector("button");
}

// Rows

function rowsOf(marker) {
  const button = make("button", { type: "button", "aria-expanded": opened.has(marker) }, marker.id);
  const row = make(
    "tr", { class: "row" },
    make("th", { scope: "row" }, button, marker.label && make("small", { title: marker.label }, marker.label)),
    make("td", {}, make("span", { class: `badge ${marker.verdict}` }, marker.verdict)),
    make("td", {}, where(marker.sites)),
    make("td", {}, ticket(tracking(marker))),
    make("td", {}, marker.added),
  );
  row.addEventListener("click", (event) => {
    const isSelecting = event.target !== button && !getSelection().isCollapsed && row.contains(getSelection().anchorNode);
    if (event.target.closest("a") || isSelecting) return;
    if (opened.delete(marker)) {
      row.nextSibling.remove();
    } else {
      opened.add(marker);
      row.after(detail(marker));
    }
    button.setAttribute("aria-expanded", opened.has(marker));
  });
  return opened.has(marker) ? [row, detail(marker)] : [row];
}

function where(sites) {
  if (!sites.length) return [];
  const [path, line] = sites[0];
  const cut = path.lastIndexOf("/") + 1;
  const rest = [sites.length > 1 && count(sites.length, "site"), path.slice(0, cut)].filter(Boolean).join(" \u00b7 ");
  return [`${path.slice(cut)}:${line}`, rest && make("small", { title: path }, rest)];
}

function ticket([first, ...others]) {
  if (!first) return [];
  const rest = [first.role === "doubtful" && "doubtful", first.state, others.length && `${others.length} more`];
  const aside = rest.filter(Boolean).join(", ");
  return [linked(first.url, first.short.replace(/^https?:\/\//, "")), aside && make("small", {}, aside)];
}

function detail(marker) {
  const part = (title, items) => (items.length ? [make("h4", {}, title), ...items] : []);
  const links = marker.links.map((link) =>
    make("li", {}, linked(link.url, link.ref), link.state && ` (${link.state})`, `: ${link.text}`),
  );
  const added = marker.added ? [` Added on ${marker.added}, in `, linked(marker.commitUrl, marker.commit), "."] : [];
  const commands = marker.commands.map(([caption, command]) =>
    make("div", {}, make("p", {}, caption), withCopy(make("div", { class: "command" }, make("code", {}, command)))),
  );
  const cell = make(
    "td", { colspan: 5, class: marker.verdict },
    make("p", { class: "reason" }, marker.reason),
    make("p", { class: "quiet" }, marker.notes.join(" "), added),
    part("Commands", [make("div", { class: "pair" }, commands)]),
    part("Links", links.length ? [make("ul", {}, links)] : []),
    part("Test results", marker.evidence ? [evidence(marker.evidence)] : []),
    part("Code", excerpts(marker.sites)),
  );
  return make("tr", { class: "detail" }, cell);
}

function evidence([headings, ...rows]) {
  const line = (tag, cells) => make("tr", {}, cells.map((text) => make(tag, {}, text)));
  const table = make("table", { class: "evidence" }, line("th", headings), rows.map((cells) => line("td", cells)));
  return make("div", { class: "scroll", tabindex: 0 }, table);
}

function excerpts(sites, most = SITES) {
  const shown = sites.slice(0, most).map(excerpt);
  const rest = sites.slice(most);
  if (!rest.length) return shown;
  const more = make("button", { type: "button", class: "link caption" }, `Show ${count(rest.length, "more site")}`);
  more.addEventListener("click", () => {
    const others = excerpts(rest, Infinity);
    more.replaceWith(...others);
    others[0].querySelector("a, pre")?.focus();
  });
  return [...shown, more];
}

function excerpt([path, line, role, test]) {
  const { url, lines = {} } = files.get(path) ?? {};
  const code = [];
  for (let at = line - context; at <= line + context; at++) {
    if (at in lines) code.push(make(at === line ? "mark" : "span", { "data-line": at }, `${lines[at]}\n`));
  }
  const about = make("span", { class: "quiet" }, ` ${role}${test ? `, in ${test}` : ""}`);
  return make(
    "div", {},
    make("p", { class: "caption" }, linked(url && `${url}#L${line}`, `${path}:${line}`), about),
    code.length && make("pre", { class: "scroll", tabindex: 0 }, code),
  );
}

function withCopy(box) {
  const code = box.querySelector("code");
  // So that a line breaks between words, and not after the dashes of a flag.
  code.replaceChildren(...code.textContent.split(/( )/).map((word) => (word === " " ? word : make("span", {}, word))));
  const button = make("button", { type: "button", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code); // a page on plain HTTP has no clipboard
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  box.append(button);
  return box;
}

// Wiring

function show(verdict, kind, search) {
  controls.verdict.value = verdict;
  controls.kind.value = kind;
  controls.search.value = search;
  refresh();
  byId("rows").querySelector("button")?.focus({ preventScroll: true });
  byId("markers").scrollIntoView();
}

for (const verdict of verdicts) {
  if (markers.some((marker) => marker.verdict === verdict)) controls.verdict.add(new Option(verdict));
}
for (const [kind, name] of Object.entries(KINDS)) {
  if (markers.some((marker) => marker.kind === kind)) controls.kind.add(new Option(name, kind));
}
for (const control of Object.values(controls)) control.addEventListener("input", refresh);
for (const button of document.querySelectorAll("[data-sort]")) {
  button.addEventListener("click", () => {
    order = { column: button.dataset.sort, sign: order.column === button.dataset.sort ? -order.sign : 1 };
    sort();
    refresh();
  });
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => show(button.dataset.show, "", ""));
  button.hidden = false;
}
byId("gates").addEventListener("click", () => show(controls.verdict.value, "gate", controls.search.value));
byId("more").addEventListener("click", () => extend().focus());
document.querySelectorAll(".command").forEach(withCopy);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === controls.search) return;
  event.preventDefault();
  controls.search.focus();
});

sort();
refresh();
byId("live").hidden = false;
