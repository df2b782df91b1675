"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const SEVERITIES = ["error", "warning", "note"];
// A list grows by this many at a time, which keeps a huge report quick.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
// The second mod of a line that was clicked in the picture.
let partner = "";

// Children that are strings become text nodes, never markup.
function html(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

// Messages put names between backticks.
const prose = (text) => text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? html("code", "", part) : part));

function svg(tag, attributes, ...children) {
  const node = document.createElementNS(byId("collisions").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function onClick(node, action) {
  node.addEventListener("click", action);
  return node;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

function showInPages(list, items, render, from = 0) {
  if (from === 0) list.replaceChildren();
  list.append(...items.slice(from, from + PAGE).map(render));
  const left = items.length - from - PAGE;
  if (left <= 0) return;
  const more = html("button", "more", `Show more (${number(left)} left)`);
  list.append(onClick(more, () => {
    more.remove();
    showInPages(list, items, render, from + PAGE);
  }));
}

function side({ mod, file, line, excerpt }, doing) {
  const source = excerpt && html("pre", "", excerpt[0], html("mark", "", excerpt[1]), excerpt[2]);
  const place = file && html("p", "place", line ? `${file}:${line}` : file);
  return html("div", "side", doing && html("p", "", html("b", "", mod), ` ${doing}`), place, source);
}

function card(finding) {
  const { severity, code, mod, message, help, related, accept } = finding;
  const own = finding.file && side(finding, related.some((other) => other.mod) && "has this:");
  return html(
    "article",
    `finding ${severity}`,
    html("h3", "", html("span", "", `${severity} · ${code}`), mod),
    html("p", "", ...prose(message)),
    own && html("div", "sides", own, ...related.map((other) => side(other, other.message))),
    help && html("p", "cure", html("b", "", "Next step: "), ...prose(help)),
    accept && html("p", "hint accept", "To accept it: ", html("code", "", accept)),
  );
}

function changedFile([target, changes]) {
  const row = ([, pointer, change, before, after]) =>
    html("tr", "", html("td", "", pointer || `the file is ${change}`), html("td", "", before), html("td", "", after));
  const table = html("table", "");
  showInPages(table, changes, row);
  return html("article", "file", html("h3", "", target), table);
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [severity, code, mod] = ["severity", "code", "mod"].map((id) => byId(id).value);
  const hasWords = (item) => words.every((word) => item.text.includes(word));
  const findings = data.findings.filter((finding) =>
    (!severity || finding.severity === severity) && (!code || finding.kind === code) &&
    [mod, partner].every((id) => !id || finding.parties.includes(id)) && hasWords(finding));
  const between = partner ? ` between ${mod} and ${partner}` : "";
  byId("shown").textContent = `${number(findings.length)} of ${number(data.findings.length)} findings${between}`;
  showInPages(byId("findings"), findings, card);
  const changes = data.changes.filter(hasWords);
  byId("changes-shown").textContent = `${number(changes.length)} of the ${number(data.changes.length)} on this page`;
  showInPages(byId("changes"), [...groupBy(changes, (change) => change[0])], changedFile);
}

function showOnly({ severity = "", mod = "", other = "" }) {
  [byId("search").value, byId("code").value, byId("severity").value, byId("mod").value] = ["", "", severity, mod];
  partner = other;
  applyFilters();
  byId("filters").scrollIntoView({ block: "nearest" });
  byId("shown").scrollIntoView({ block: "center" });
}

function drawTotals() {
  for (const [label, count, severity] of data.totals) {
    const tile = html(severity ? "button" : "div", severity, html("b", "", number(count)), label);
    byId("totals").append(severity ? onClick(tile, () => showOnly({ severity })) : tile);
  }
}

function drawMods() {
  const byMod = groupBy(data.findings, (finding) => finding.mod);
  for (const mod of data.mods) {
    const counts = ["error", "warning"].map((severity) => {
      const count = (byMod.get(mod) ?? []).filter((finding) => finding.severity === severity).length;
      return count && Object.assign(html("b", severity, number(count)), { title: `${severity}s` });
    });
    byId("mods").append(html("li", "", onClick(html("button", "", html("span", "", mod), ...counts), () => showOnly({ mod }))));
  }
}

// The mods that collide, top to bottom in load order, with an arc for each pair.
function drawCollisions(order) {
  const [ROW, AXIS, WIDTH, NAME] = [20, 150, 274, 22];
  const clashes = data.findings.filter((finding) => finding.severity !== "note" && finding.mod).flatMap((finding) =>
    finding.parties.slice(1).map((other) => ({ pair: [finding.mod, other].sort(), severity: finding.severity })));
  const involved = new Set(clashes.flatMap((clash) => clash.pair));
  const mods = order.filter((mod) => involved.has(mod));
  const y = (mod) => (mods.indexOf(mod) + 0.5) * ROW;
  const picture = byId("collisions");
  byId("collisions-section").hidden = mods.length === 0;
  picture.setAttribute("viewBox", `0 0 ${WIDTH} ${mods.length * ROW}`);
  for (const alike of groupBy(clashes, (clash) => JSON.stringify(clash.pair)).values()) {
    const [{ pair: [mod, other], severity }] = alike;
    const [top, bottom] = [y(mod), y(other)].sort((a, b) => a - b);
    const bulge = (WIDTH - AXIS - 8) * Math.sqrt((bottom - top) / (mods.length * ROW));
    const d = `M${AXIS} ${top} A${bulge} ${(bottom - top) / 2} 0 0 1 ${AXIS} ${bottom}`;
    const tip = svg("title", {}, `${mod} and ${other}: ${alike.length}`);
    const arc = svg("path", { d, class: severity, "stroke-width": 2 + Math.log2(alike.length) }, tip);
    picture.append(onClick(arc, () => showOnly({ mod, other })));
  }
  for (const mod of mods) {
    const name = svg("text", { x: AXIS - 8, y: y(mod) + 4 }, mod.length > NAME ? `${mod.slice(0, NAME - 1)}…` : mod);
    picture.append(svg("circle", { cx: AXIS, cy: y(mod), r: 3 }), onClick(name, () => showOnly({ mod })));
  }
}

function offer(id, everything, choices) {
  byId(id).append(new Option(everything, ""), ...choices.map((choice) => new Option(choice, choice)));
}

for (const finding of data.findings) {
  const sides = [finding, ...finding.related];
  finding.kind = finding.absent ? "missing-target (absent mod)" : finding.code;
  finding.parties = [...new Set(sides.map((one) => one.mod).filter(Boolean))];
  finding.text = [finding.code, finding.help, ...sides.flatMap((one) => [one.mod, one.message, one.file, one.excerpt?.join("")])]
    .join(" ").toLowerCase();
}
// Patches for mods that are absent are the most numerous errors and the least urgent.
const urgency = (finding) => (finding.absent ? 1.5 : SEVERITIES.indexOf(finding.severity));
data.findings.sort((a, b) => urgency(a) - urgency(b));
for (const change of data.changes) change.text = change.join(" ").toLowerCase();
const everyMod = [...new Set([...data.mods, ...data.findings.flatMap((finding) => finding.parties)])];

byId("title").textContent = data.title;
byId("about").textContent = data.about;
byId("changes-section").hidden = data.changes.length === 0;
offer("severity", "Any severity", SEVERITIES);
offer("code", "Any kind", [...new Set(data.findings.map((finding) => finding.kind))].sort());
offer("mod", "Any mod", [...everyMod].sort((a, b) => a.localeCompare(b)));
byId("filters").addEventListener("input", (event) => {
  if (event.target.id === "mod") partner = "";
  applyFilters();
});
byId("filters").addEventListener("reset", () => showOnly({}));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
drawTotals();
drawMods();
drawCollisions(everyMod);
applyFilters();
