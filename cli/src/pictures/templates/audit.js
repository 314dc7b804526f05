/** @typedef {{name: string, status: string, shortest_without: ?number}} Mechanic */
/** @typedef {{shortest: ?number, solutions: ?string, distinct: ?string, distinct_is_exact: ?boolean, mechanics: Mechanic[]}} Found */
/** @typedef {{about: {name: string, title: ?string, hasPar: boolean, rejection: ?string, start: View}, found: Found, stories: Story[]}} Level */

/** @type {{about: {problem: string, without: string[]}, count: number, cases: Level[]}} */
const data = JSON.parse(element("data").textContent);
const { compare } = new Intl.Collator("en", { numeric: true });
const mechanics = [...new Set(data.cases.flatMap(({ found }) => found.mechanics.map(({ name }) => name)))].sort(compare);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
const cell = (tag, className, ...children) => Object.assign(make(tag, ...children), { className });

/** @type {(digits: ?string) => string} */
const count = (digits) => digits === null ? "?" : figure(BigInt(digits));

/** What a level's par is without a mechanic. @type {(level: Level, name: string) => HTMLElement} */
function verdict({ about, found }, name) {
  const mechanic = found.mechanics.find((own) => own.name === name);
  if (!mechanic || (about.hasPar && found.shortest === null)) return cell("td", "mechanic");
  if (mechanic.status !== "answered") return cell("td", "mechanic unknown", "?");
  const par = mechanic.shortest_without;
  if (par === null) return cell("td", "mechanic needed", "needs");
  return cell("td", `mechanic ${par === found.shortest ? "spare" : "longer"}`, String(par));
}

/** @type {(level: Level) => HTMLElement[]} */
const playButtons = ({ about, stories }) => stories.map((solution, index) => {
  const button = Object.assign(make("button", `▶ ${index + 1}`), { ariaLabel: `Play solution ${index + 1}` });
  button.onclick = () => {
    element("playing").textContent = `${about.title ?? about.name}: solution ${index + 1}`;
    element("dialog").showModal();
    play(solution);
  };
  return button;
});

element("headings").append(
  ...["start", "level"].map((name) => cell("th", "", name)),
  ...["par", "solutions", "distinct"].map((name) => cell("th", "number", name)),
  cell("th", "", "play"),
  ...mechanics.map((name) => cell("th", "mechanic", name)));
element("levels").append(...data.cases.map((level) => {
  const { about, found } = level;
  const names = about.title ? [about.title, make("small", about.name)] : [about.name];
  const status = about.rejection || (about.hasPar && found.shortest === null) ? "unsolvable" : about.hasPar ? "" : "unknown";
  return cell("tr", status,
    cell("td", "", picture(about.start)),
    cell("th", "", ...names, make("small", about.rejection ? `✗ ${about.rejection}` : "")),
    cell("td", "number", about.hasPar ? String(found.shortest ?? "unsolvable") : "?"),
    cell("td", "number", count(found.solutions)),
    cell("td", "number", (found.distinct_is_exact === false ? "at least " : "") + count(found.distinct)),
    cell("td", "plays", ...playButtons(level)),
    ...mechanics.map((name) => verdict(level, name)));
}));
element("dialog").onclose = () => { story = undefined; };

const shown = data.cases.length < data.count ? `the first ${data.cases.length} of ` : "";
const ban = data.about.without.length > 0 ? `, without ${data.about.without.join(", ")}` : "";
document.title = element("title").textContent = `${data.about.problem}: ${shown}${data.count} level${data.count === 1 ? "" : "s"}${ban}`;
const spare = mechanics.filter((name) => data.cases.every(({ about, found }) => about.hasPar
  && found.mechanics.every((own) => own.name !== name || (own.status === "answered" && own.shortest_without === found.shortest))));
element("summary").textContent = "Distinct solutions count reorderings as one."
  + (mechanics.length > 0 ? " Below each mechanic stands the par without it." : "")
  + (spare.length > 0 ? ` No par depends on ${spare.join(", ")}.` : "");
