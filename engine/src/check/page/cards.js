// One finding, one verdict, one changed file.

const placeOf = ({ file, line }) => (line ? `${file}:${line}` : file);
const withVersion = (mod) => (data.versions.has(mod) ? `${mod} ${data.versions.get(mod)}`.trim() : mod);

function side(party, doing) {
  const { mod, file, excerpt } = party;
  const source = excerpt && html("pre", "", excerpt[0], html("mark", "", excerpt[1]), excerpt[2]);
  const who = doing && html("p", "", html("b", "", mod), " ", ...prose(doing));
  return html("div", "side", who, file && html("p", "place", placeOf(party)), source);
}

// Markdown, for the tracker of the mod's author.
function report(finding) {
  const quoted = (party) => [`\`${placeOf(party)}\``, party.excerpt && `    ${party.excerpt.join("")}`];
  return [
    `**${finding.code}${finding.mod ? ` in ${withVersion(finding.mod)}` : ""}**`,
    finding.message,
    ...(finding.file ? quoted(finding) : []),
    ...finding.related.flatMap((other) => [`${withVersion(other.mod ?? "")} ${other.message}`.trim(), ...(other.file ? quoted(other) : [])]),
    finding.help && `Suggested fix: ${finding.help}`,
    data.signature,
  ].filter(Boolean).join("\n\n");
}

async function copy(finding, button) {
  try {
    await navigator.clipboard.writeText(report(finding));
    button.textContent = "Copied";
  } catch {
    // The browser refuses the clipboard, so the reader copies by hand.
    const text = Object.assign(html("textarea", ""), { value: report(finding), readOnly: true, ariaLabel: "The report to copy" });
    button.closest("article").append(text);
    text.select();
    button.remove();
  }
}

function card(finding) {
  const { severity, code, mod, message, help, related, accept } = finding;
  const own = finding.file && side(finding, related.some((other) => other.mod) && "has this:");
  const button = Object.assign(html("button", "copy", "Copy"), { title: "Copy a report for the mod's author" });
  return html(
    "article",
    `finding ${severity}`,
    html("h3", "", html("span", "", `${severity} · ${code}`), mod),
    html("p", "", ...prose(message), finding.side && ` (on the ${finding.side})`),
    own && html("div", "sides", own, ...related.map((other) => side(other, other.message))),
    help && html("p", "cure", html("b", "", "Next step: "), ...prose(help)),
    html(
      "div",
      "actions hint",
      on("click", button, () => copy(finding, button)),
      link({ finding: finding.id }, "permalink", "Link"),
      accept && html("span", "", "To accept it: ", html("code", "", accept)),
    ),
  );
}

// The first finding of one cause, with the others folded under it.
function group([first, ...rest]) {
  if (rest.length === 0) return card(first);
  const list = html("div", "");
  const folded = html("details", "alike", html("summary", "", `${number(rest.length)} more like it`), list);
  return html("div", "", card(first), on("toggle", folded, () => list.hasChildNodes() || showInPages(list, rest, card)));
}

function verdictRow({ mod, verdict, advice }) {
  const word = html("b", "", verdict.replace("-", " "));
  return html("li", verdict, word, link({ mod }, "", withVersion(mod)), html("span", "", ...prose(advice)));
}

function valueCell(text) {
  const SHORT = 80;
  if (!text || text.length <= SHORT) return html("td", "", text);
  return html("td", "", html("details", "", html("summary", "", html("span", "", `${text.slice(0, SHORT)}…`)), text));
}

function changedFile([target, changes]) {
  const row = ({ pointer, change, before, after }) =>
    html("tr", "", html("td", "", pointer || `the file is ${change}`), valueCell(before), valueCell(after));
  const rows = html("tbody", "");
  showInPages(rows, changes, row);
  const heading = html("thead", "", html("tr", "", ...["Place", "Before", "After"].map((name) => html("th", "", name))));
  return html("article", "file", html("h3", "", target), html("table", "", heading, rows));
}

// The mods that collide, top to bottom in load order, with an arc for each pair.
function drawCollisions(order) {
  const [ROW, AXIS, WIDTH, NAME] = [20, 150, 274, 22];
  const clashes = data.findings.filter((finding) => finding.severity !== "note" && finding.mod).flatMap((finding) =>
    finding.parties.slice(1).filter((other) => other !== "game" && finding.mod !== "game")
      .map((other) => ({ pair: [finding.mod, other].sort(), severity: finding.severity })));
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
    const tip = svg("title", {}, `${mod} and ${other}: ${counted(alike.length, "finding")}`);
    const arc = svg("path", { d, class: severity, "stroke-width": 2 + Math.log2(alike.length) });
    picture.append(svg("a", { href: address({ mod, other }) }, tip, arc));
  }
  for (const mod of mods) {
    const name = svg("text", { x: AXIS - 8, y: y(mod) + 4 }, mod.length > NAME ? `${mod.slice(0, NAME - 1)}…` : mod);
    picture.append(svg("circle", { cx: AXIS, cy: y(mod), r: 3 }), svg("a", { href: address({ mod }) }, name));
  }
}

