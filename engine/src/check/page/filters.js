// What is shown, as the address and the form ask for it.

const SEVERITIES = ["error", "warning", "note"];
const CONTROLS = ["search", "severity", "code", "mod"];
// The kind that stands for the changed values.
const CHANGES = "changed value";

// A place may be pasted as the terminal printed it, with the user's folders before it.
function searchWords(search) {
  const text = search.toLowerCase().replaceAll("\\", "/").replace(/^.*\/(assets\/)/, "$1");
  return text.split(/\s+/).filter(Boolean);
}

// Line 1 is not line 12.
const hasWord = (text, word) => (/:\d+$/.test(word) ? [":", " "].some((end) => text.includes(word + end)) : text.includes(word));

function show() {
  const filters = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { search = "", severity, code, mod, other } = filters;
  for (const id of CONTROLS) if (byId(id).value !== (filters[id] ?? "")) byId(id).value = filters[id] ?? "";
  const words = searchWords(search);
  const fits = (item) => (!code || item.code === code) && (!severity || item.severity === severity) &&
    (!filters.finding || item.id === filters.finding) &&
    [mod, other].every((id) => !id || item.parties.includes(id)) && words.every((word) => hasWord(item.text, word));

  const findings = data.findings.filter(fits);
  const isFiltered = Object.keys(filters).length > 0;
  const between = other ? ` between ${mod} and ${other}` : "";
  byId("shown").textContent = isFiltered && code !== CHANGES
    ? `${number(findings.length)} of ${counted(data.findings.length, "finding")}${between}` : "";
  for (const [id, isHarmless] of [["findings", false], ["harmless", true]]) {
    const groups = [...groupBy(findings.filter((finding) => finding.harmless === isHarmless), (finding) => finding.cause).values()];
    byId(`${id}-section`).hidden = groups.length === 0;
    showInPages(byId(id), groups, group);
  }
  showVerdicts(isFiltered ? data.verdicts.filter((verdict) => verdict.mod === mod && !other) : data.verdicts, isFiltered);
  const changes = data.changes.filter(fits);
  const unlisted = data.unlisted ? `. ${number(data.unlisted)} more do not fit on a page; packmill diff -v lists them` : "";
  byId("changes-section").hidden = changes.length === 0;
  byId("changes-shown").textContent = `${number(changes.length)} of ${number(data.changes.length)}${unlisted}`;
  showInPages(byId("changes"), [...groupBy(changes, (change) => change.target)], changedFile);
}

function showVerdicts(verdicts, listsAll) {
  const fine = verdicts.filter(({ verdict }) => verdict === "ok" && !listsAll && verdicts.length > 1);
  byId("verdicts-section").hidden = verdicts.length === 0;
  byId("verdicts").replaceChildren(...verdicts.filter((verdict) => !fine.includes(verdict)).map(verdictRow));
  byId("fine").hidden = fine.length === 0;
  byId("fine").firstChild.textContent = `${counted(fine.length, "mod")} with nothing wrong`;
  byId("fine").lastChild.textContent = fine.map(({ mod }) => withVersion(mod)).join(", ");
}

// The results start right under the form, wherever the reader had scrolled to.
function showFromTheTop(always) {
  show();
  const main = document.querySelector("main");
  if (always || main.getBoundingClientRect().top < 0) main.scrollIntoView();
}

function onInput(event) {
  const before = new URLSearchParams(location.hash.slice(1));
  const filters = Object.fromEntries(CONTROLS.map((id) => [id, byId(id).value]));
  if (event.target.id !== "mod") filters.other = before.get("other");
  // Back undoes a whole search, not one letter of it.
  const isTypingOn = event.target.id === "search" && before.has("search") && filters.search;
  history[isTypingOn ? "replaceState" : "pushState"](null, "", address(filters));
  showFromTheTop(false);
}

function offer(id, everything, choices) {
  byId(id).append(new Option(everything, ""), ...choices.map((choice) => new Option(choice, choice)));
}

function prepare() {
  data.versions = new Map(data.versions);
  data.findings.forEach((finding, at) => {
    const sides = [finding, ...finding.related];
    const texts = sides.flatMap((one) => [one.mod, one.message, one.file && `${placeOf(one)}:${one.column}`, one.excerpt?.join("")]);
    finding.id = String(at + 1);
    finding.parties = [...new Set([...sides.map((one) => one.mod), finding.other].filter(Boolean))];
    finding.text = [finding.code, finding.help, ...texts, ""].join(" ").toLowerCase();
  });
  const places = new Map(data.verdicts.map(({ mod }, at) => [mod, at]));
  const worstFirst = (finding) => SEVERITIES.indexOf(finding.severity) * (places.size + 1) + (places.get(finding.mod) ?? places.size);
  data.findings.sort((a, b) => worstFirst(a) - worstFirst(b));
  const editors = new Map(data.editors);
  data.changes = data.changes.map(([target, pointer, change, before, after]) => ({
    target, pointer, change, before, after, code: CHANGES, parties: editors.get(target) ?? [],
    text: [target, pointer, change, before, after, ""].join(" ").toLowerCase(),
  }));
}

function drawHeader() {
  document.title = byId("title").textContent = data.title;
  byId("scope").textContent = data.scope ?? "";
  byId("about").append(...data.about.map(([name, value]) => html("div", "", html("dt", "", name), html("dd", "", value))));
  for (const [label, count, tone, filters] of data.totals) {
    const tile = html(filters ? "button" : "div", tone, html("b", "", number(count)), label);
    byId("totals").append(filters ? on("click", tile, () => (location.hash = address(filters))) : tile);
  }
}

prepare();
drawHeader();
const everyMod = [...new Set([...data.versions.keys(), ...[...data.findings, ...data.changes].flatMap((item) => item.parties)])];
offer("severity", "Any severity", SEVERITIES);
offer("code", "Any kind", [...new Set([...data.findings, ...data.changes].map((item) => item.code))].sort());
offer("mod", "Any mod", [...new Set([...everyMod, ...data.verdicts.map(({ mod }) => mod)])].sort((a, b) => a.localeCompare(b)));
byId("about-accept").hidden = !data.findings.some((finding) => finding.accept);
drawCollisions(everyMod);
on("input", byId("filters"), onInput);
on("submit", byId("filters"), (event) => event.preventDefault());
on("click", byId("clear"), () => (location.hash = ""));
on("hashchange", window, () => showFromTheTop(location.hash !== ""));
showFromTheTop(location.hash !== "");
