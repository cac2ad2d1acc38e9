// The report's table. It is inlined after search.js and hashed, so keep it ASCII. Text reaches the page only as text nodes.

const PAGE = 100; // rows that are built at a time
const SITES = 5; // whose code is shown until more are asked for
const NO_OWNER = "No owner"; // an owner has no space in it
const KINDS = { workaround: "Workarounds", skip: "Skips", version: "Version tests", todo: "TODOs", gate: "Gates" };

const byId = (id) => document.getElementById(id);
const { markers, files: fileList, verdicts, context } = JSON.parse(byId("data").textContent);
const files = new Map(fileList.map(([path, url, lines]) => [path, { url, lines }]));
const ids = new Set(markers.map((marker) => marker.id));
const controls = { q: byId("search"), verdict: byId("verdict"), kind: byId("kind"), owner: byId("owner") };
const sortButtons = [...document.querySelectorAll("[data-sort]")];
const hasOwners = markers.some((marker) => marker.owners.length);
const onlyGates = markers.every((marker) => marker.kind === "gate");
const printMedia = matchMedia("print");
let view; // what the address holds. The controls and the rows only ever follow it.
let isTyping = false; // the newest entry of the history is a search that is still being typed
let matching = [];
let built = 0;
let builtBeforePrint = null;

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
  marker: (marker) => marker.name,
  verdict: (marker) => String(verdicts.indexOf(marker.verdict)),
  where: (marker) => marker.sites[0]?.slice(0, 2).join(":"),
  ticket: (marker) => tracking(marker)[0]?.short,
  owner: (marker) => marker.owners[0],
  added: (marker) => marker.added,
};
const orders = new Map([["", markers]]); // they come in the order of worth

// `sort` is a column, with a minus before it to descend.
function sorted(sort) {
  if (!orders.has(sort)) {
    const sign = sort.startsWith("-") ? -1 : 1;
    const keyed = markers.map((marker) => [sortKeys[sort.replace("-", "")](marker) ?? "", marker]);
    // A marker with no value comes last in either direction.
    keyed.sort(([a], [b]) => (a === "") - (b === "") || sign * collator.compare(a, b));
    orders.set(sort, keyed.map(([, marker]) => marker));
  }
  return orders.get(sort);
}

const ownerKey = (owner) => owner.toLowerCase().replace(/^@/, "");

function isOwnedBy(marker, owner) {
  if (owner === NO_OWNER) return !marker.owners.length;
  return marker.owners.some((one) => ownerKey(one) === ownerKey(owner));
}

function refresh(rows) {
  const { q, verdict, kind, owner } = view;
  const tests = searchFor(q, markers);
  if (verdict) tests.unshift((marker) => marker.verdict === verdict);
  if (owner) tests.unshift((marker) => isOwnedBy(marker, owner));
  const found = sorted(view.sort).filter((marker) => tests.every((test) => test(marker)));
  matching = found.filter((marker) => (kind ? marker.kind === kind : onlyGates || marker.kind !== "gate"));
  const hidden = kind ? 0 : found.length - matching.length;
  byId("gates").hidden = !hidden;
  byId("gates").textContent = `Show ${count(hidden, "gate")} instead`;
  byId("count").textContent = matching.length ? `${count(matching.length, "marker")}.` : "No marker matches.";
  byId("table").hidden = !matching.length;
  rebuild(rows);
}

function rebuild(rows) {
  byId("rows").replaceChildren();
  built = 0;
  extend(rows);
}

// Returns the button of the first new row.
function extend(more) {
  const rows = document.createDocumentFragment();
  for (const marker of matching.slice(built, built + more)) rows.append(...rowsOf(marker));
  const first = rows.querySelector("button");
  byId("rows").append(rows);
  built = Math.min(built + more, matching.length);
  const left = matching.length - built;
  byId("more").hidden = !left;
  byId("more").textContent = left > PAGE ? `Show ${PAGE} more of ${number(left)}` : `Show the last ${number(left)}`;
  return first;
}

// The address

// What makes no sense is left out. A filter that matches nothing in this report stays, so that an old link says so.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const among = (name, values) => values.find((value) => value === given.get(name)?.toLowerCase()) ?? "";
  const line = (name) => (given.get(name) ?? "").replace(/\p{Cc}/gu, " ");
  const owner = line("owner").trim();
  return {
    q: line("q"),
    verdict: among("verdict", verdicts),
    kind: among("kind", Object.keys(KINDS)),
    owner: owner && (owners.find((one) => ownerKey(one) === ownerKey(owner)) ?? owner),
    sort: among("sort", sortButtons.flatMap(({ dataset }) => [dataset.sort, `-${dataset.sort}`])),
    open: new Set(given.getAll("open").filter((id) => ids.has(id))),
  };
}

function fragment() {
  const { open, ...choices } = view;
  const pairs = Object.entries(choices).filter(([, value]) => value);
  const text = new URLSearchParams([...pairs, ...[...open].map((id) => ["open", id])]).toString();
  return text && `#${text}`;
}

function writeAddress(method) {
  byId("reset").hidden = !fragment();
  if (fragment() === location.hash) return false;
  try {
    history[method](null, "", location.href.split("#")[0] + fragment());
  } catch {
    // A sandboxed frame has no address to write, and Safari limits how often. The view still changes.
  }
  return true;
}

function followAddress() {
  view = readAddress();
  isTyping = false;
  writeAddress("replaceState");
  setControls();
  refresh(Math.max(PAGE, built));
  const lastOpen = matching.findLastIndex((marker) => view.open.has(marker.id));
  if (lastOpen >= built) extend(lastOpen + 1 - built);
}

function choose(choices, { typed = false } = {}) {
  Object.assign(view, choices);
  const wrote = writeAddress(typed && isTyping ? "replaceState" : "pushState");
  isTyping = typed && (wrote || isTyping);
  setControls();
  refresh(PAGE);
}

function setControls() {
  for (const [name, control] of Object.entries(controls)) {
    const value = view[name];
    if (control.options) setOptions(control, value);
    if (control.value !== value) control.value = value;
  }
  controls.owner.parentNode.hidden = !hasOwners && !view.owner;
  for (const { dataset, parentNode } of sortButtons) {
    if (view.sort.replace("-", "") !== dataset.sort) parentNode.removeAttribute("aria-sort");
    else parentNode.setAttribute("aria-sort", view.sort.startsWith("-") ? "descending" : "ascending");
  }
  const chosen = { Search: view.q, Verdict: view.verdict, Kind: KINDS[view.kind], Owner: view.owner };
  byId("chosen").textContent = Object.entries(chosen).filter(([, value]) => value).map((pair) => `${pair.join(": ")}.`).join(" ");
}

// The values that the report has, and the chosen one.
function setOptions(menu, chosen) {
  const values = [...new Set([...menuValues[menu.id], chosen])].filter(Boolean);
  const present = [...menu.options].slice(1).map((option) => option.value);
  if (values.join("\n") === present.join("\n")) return;
  menu.length = 1;
  for (const value of values) menu.add(new Option(menu === controls.kind ? KINDS[value] : value, value));
}

// Rows

function rowsOf(marker) {
  const isOpen = view.open.has(marker.id);
  const button = make("button", { type: "button", "aria-expanded": isOpen }, marker.name);
  const row = make(
    "tr", { class: "row" },
    make("th", { scope: "row" }, button, marker.label && make("small", { title: marker.label }, marker.label)),
    make("td", {}, make("span", { class: `badge ${marker.verdict}` }, marker.verdict)),
    make("td", { class: "where" }, where(marker.sites)),
    make("td", { class: "ticket" }, ticket(tracking(marker))),
    hasOwners && make("td", { class: "owner" }, marker.owners.map((owner) => make("small", { title: owner }, owner))),
    make("td", { class: "date" }, marker.added),
  );
  row.addEventListener("click", (event) => {
    const isSelecting = event.target !== button && !getSelection().isCollapsed && row.contains(getSelection().anchorNode);
    if (event.target.closest("a") || isSelecting) return;
    if (view.open.delete(marker.id)) {
      row.nextSibling.remove();
    } else {
      view.open.add(marker.id);
      row.after(detail(marker));
    }
    button.setAttribute("aria-expanded", view.open.has(marker.id));
    isTyping = false;
    writeAddress("pushState");
  });
  return isOpen ? [row, detail(marker)] : [row];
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
  return [
    linked(first.url, first.short.replace(/^https?:\/\//, "")),
    aside && make("span", { class: "quiet" }, ` ${aside}`),
    first.title && make("small", { class: "title", title: first.title }, first.title),
  ];
}

function offer([caption, command, obstacles]) {
  if (command) return make("div", {}, make("p", {}, caption), withCopy(make("div", { class: "command" }, make("code", {}, command))));
  return make("div", { class: "refusal" }, make("p", {}, caption), make("ul", {}, obstacles.map((text) => make("li", {}, text))));
}

function detail(marker) {
  const part = (title, items) => (items.length ? [make("h4", {}, title), ...items] : []);
  const links = marker.links.map((link) =>
    make("li", {}, linked(link.url, link.ref), link.title && ` \u201c${link.title}\u201d`, link.state && ` (${link.state})`, `: ${link.text}`),
  );
  const added = marker.added ? [` Added on ${marker.added}, in `, linked(marker.commitUrl, marker.commit), "."] : [];
  const owned = marker.owners.length && ` Owned by ${marker.owners.join(", ")}.`;
  const cell = make(
    "td", { colspan: sortButtons.length, class: marker.verdict },
    make("p", { class: "reason" }, marker.reason),
    make("p", { class: "quiet" }, marker.notes.join(" "), added, owned),
    part("Commands", [make("div", { class: "pair" }, marker.offers.map(offer))]),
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

// Print

function startPrint() {
  builtBeforePrint ??= built;
  extend(matching.length);
}

function endPrint() {
  if (builtBeforePrint !== null && builtBeforePrint < built) rebuild(Math.max(PAGE, builtBeforePrint));
  builtBeforePrint = null;
}

// Wiring

function show(choices) {
  choose(choices);
  byId("rows").querySelector("button")?.focus({ preventScroll: true });
  byId("markers").scrollIntoView();
}

const owners = [...new Map(markers.flatMap((marker) => marker.owners.map((one) => [ownerKey(one), one]))).values()];
owners.sort(collator.compare);
if (hasOwners && markers.some((marker) => !marker.owners.length)) owners.push(NO_OWNER);
const menuValues = {
  verdict: verdicts.filter((verdict) => markers.some((marker) => marker.verdict === verdict)),
  kind: Object.keys(KINDS).filter((kind) => markers.some((marker) => marker.kind === kind)),
  owner: owners,
};
const UNFILTERED = { q: "", verdict: "", kind: "", owner: "" };

for (const [name, control] of Object.entries(controls)) {
  control.addEventListener("input", () => choose({ [name]: control.value }, { typed: name === "q" }));
}
controls.q.addEventListener("change", () => (isTyping = false)); // on Enter, or on leaving the field
for (const button of sortButtons) {
  const column = button.dataset.sort;
  const next = { [column]: `-${column}`, [`-${column}`]: "" };
  button.addEventListener("click", () => choose({ sort: next[view.sort] ?? column }));
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => show({ ...UNFILTERED, verdict: button.dataset.show }));
  button.hidden = false;
}
byId("gates").addEventListener("click", () => show({ kind: "gate" }));
byId("reset").addEventListener("click", () => show({ ...UNFILTERED, sort: "", open: new Set() }));
byId("more").addEventListener("click", () => extend(PAGE).focus());
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault(); // the link would put itself in place of the view
  byId("markers").focus();
});
document.querySelectorAll(".command").forEach(withCopy);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === controls.q) return;
  event.preventDefault();
  controls.q.focus();
});
// A browser may put old values back in the fields just after these events.
addEventListener("pageshow", () => setTimeout(setControls));
addEventListener("popstate", () => {
  followAddress();
  setTimeout(setControls);
});
addEventListener("beforeprint", startPrint);
addEventListener("afterprint", endPrint);
printMedia.addEventListener("change", () => (printMedia.matches ? startPrint() : endPrint()));

const pointsAtTheTable = location.hash.length > 1;
followAddress();
byId("live").hidden = false;
if (printMedia.matches) startPrint();
// After a reload or Back, the browser itself returns to where the reader was.
if (pointsAtTheTable && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  (document.querySelector(".detail")?.previousSibling ?? byId("markers")).scrollIntoView();
}
