/** @typedef {{name: string, title: ?string, status: string, reason?: string, start: View, hardest?: ?View, bars?: number[], measures?: Record<string, ?(number | string)>}} Level */
/** @typedef {{heading: string, style?: string, cell: (level: Level, index: number) => (Node | string)[], key?: (level: Level, index: number) => ?(bigint | number | string)}} Column */

/** @type {{about: {problem: string, merged: boolean, columns: string[]}, count: number, cases: Level[]}} */
const data = JSON.parse(element("data").textContent);

/** @type {(bars: number[]) => SVGElement} */
function plot(bars) {
  const widest = Math.max(...bars);
  const d = bars.map((count, depth) => `M${depth} 100h1v${-Math.max(2, 100 * count / widest)}h-1z`).join("");
  const title = svg("title", {}, `At most ${widest.toLocaleString("en")} states at one depth`);
  return svg("svg", { class: "plot", role: "img", viewBox: `0 0 ${bars.length} 100`, preserveAspectRatio: "none" }, title, svg("path", { d }));
}

/** @type {(name: string) => Column} */
function measure(name) {
  /** @type {(level: Level) => ?bigint} */
  const key = (level) => level.measures?.[name] == null ? null : BigInt(level.measures[name]);
  return { heading: name.replace("_", " "), style: "number", key, cell: (level) => [figure(key(level))] };
}

/** @type {Column[]} */
const columns = [
  { heading: "#", style: "number", key: (_, index) => index, cell: (_, index) => [String(index + 1)] },
  { heading: "start", cell: (level) => [picture(level.start)] },
  { heading: "level", key: (level) => level.title ?? level.name, cell: ({ title, name }) => title ? [title, make("small", name)] : [name] },
  { heading: "status", style: "status", key: (level) => level.status, cell: (level) => [level.status, make("small", level.reason ?? "")] },
  ...data.about.columns.map(measure),
  { heading: "states by depth", cell: (level) => level.bars ? [plot(level.bars)] : [] },
];
if (data.about.columns.includes("hardest")) {
  columns.push({ heading: "a hardest state", cell: (level) => level.hardest ? [picture(level.hardest)] : [] });
}

const rows = data.cases.map((level, index) => {
  const cells = columns.map(({ heading, style, cell }) =>
    Object.assign(make(heading === "level" ? "th" : "td", ...cell(level, index)), { className: style ?? "" }));
  return Object.assign(make("tr", ...cells), { className: level.status });
});

/** Sorts by a column, or turns its order round. Levels that lack the measure stay last. @type {(heading: HTMLElement, column: Column) => void} */
function sortBy(heading, { key }) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of element("headings").children) other.removeAttribute("aria-sort");
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const keys = data.cases.map(key);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = [...keys.keys()].sort((one, other) =>
    (keys[one] === null) - (keys[other] === null) || sign * compare(String(keys[one]), String(keys[other])));
  element("levels").replaceChildren(...order.map((index) => rows[index]));
}

for (const column of columns) {
  const heading = Object.assign(make("th", column.key ? make("button", column.heading) : column.heading), { className: column.style ?? "", scope: "col" });
  if (column.key) heading.onclick = () => sortBy(heading, column);
  element("headings").append(heading);
}
sortBy(element("headings").firstChild, columns[0]);

const tally = new Map();
for (const { status } of data.cases) tally.set(status, (tally.get(status) ?? 0) + 1);
const shown = data.cases.length < data.count ? `the first ${data.cases.length} of ` : "";
document.title = element("title").textContent = `${data.about.problem}: ${shown}${data.count} level${data.count === 1 ? "" : "s"}`;
element("summary").textContent = [...tally].map(([status, count]) => `${count} ${status}`).join(", ")
  + (data.about.merged ? ". Symmetric states count as one." : ".") + " Choose a heading to sort by it.";
