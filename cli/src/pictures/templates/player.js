/** @typedef {View & {move: string}} Step */
/** @typedef {{name: string, answer: string, optimal: boolean, steps: Step[], cut: boolean}} Story */

/** @type {Story} */
let story;
let step = 0;
let board = new Board([]);

/** Writes the board as text, marking what the last move changed. Beside a picture, only screen readers show it. */
function showText() {
  const before = story.steps[Math.max(0, step - 1)].board.split("\n");
  element("board").replaceChildren();
  story.steps[step].board.split("\n").forEach((line, row) => {
    const symbols = [...line];
    const old = [...(before[row] ?? "")];
    const aligned = old.length === symbols.length;
    symbols.forEach((symbol, column) => {
      element("board").append(aligned && old[column] !== symbol ? make("mark", symbol) : symbol);
    });
    element("board").append("\n");
  });
}

/** Shows the board after `wanted` moves. @param {number} wanted */
function show(wanted) {
  const last = story.steps.length - 1;
  step = Math.max(0, Math.min(last, wanted));
  const view = story.steps[step];
  showText();
  element("board").className = view.pieces ? "unseen" : "";
  element("picture").hidden = !view.pieces;
  element("caption").textContent = view.caption ?? "";
  if (view.pieces) board.show(view, 72, Math.max(300, innerHeight - 280));
  element("counter").textContent = `Move ${step} of ${last}${story.cut ? " (the line goes on)" : ""}`;
  element("first").disabled = element("previous").disabled = step === 0;
  element("last").disabled = element("next").disabled = step === last;
  const moves = element("moves");
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = moves.children[step];
  item.firstChild.setAttribute("aria-current", "step");
  moves.scrollTop = item.offsetTop - moves.clientHeight / 2;
}

/** Puts a story in the player. @param {Story} chosen */
function play(chosen) {
  story = chosen;
  story.steps.forEach((view, number) => view.ground ??= story.steps[number - 1]?.ground);
  board = new Board(story.steps);
  element("picture").replaceChildren(board.node);
  element("moves").replaceChildren(...story.steps.map(({ move }, number) => {
    const button = make("button", number === 0 ? move : `${number}. ${move}`);
    button.onclick = () => show(number);
    return make("li", button);
  }));
  show(0);
}

/** @type {Record<string, () => void>} */
const actions = { first: () => show(0), previous: () => show(step - 1), next: () => show(step + 1), last: () => show(Infinity) };
/** @type {Record<string, string>} */
const keys = { Home: "first", ArrowLeft: "previous", ArrowUp: "previous", ArrowRight: "next", ArrowDown: "next", End: "last" };
for (const [id, action] of Object.entries(actions)) element(id).onclick = action;
document.addEventListener("keydown", (event) => {
  if (!story || !(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, .sheet")) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
