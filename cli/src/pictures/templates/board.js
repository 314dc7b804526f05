/** @typedef {[row: number, column: number]} Place */
/** @typedef {[isDisc: boolean, fill: string, ink: string, label: string, text: string, places: Place[]]} Piece */
/** @typedef {{rows: string[], targets: [Place, ?string][], walls: string}} Ground */
/** @typedef {(?string)[]} Tile The colours of the pixels of a square, row after row. */
/** @typedef {{board: string, ground?: Ground, tiles?: number[][], newTiles?: Tile[], pieces?: Piece[], labels?: [Place, string][], caption?: string}} View */
/** @typedef {{kind: string, at: Place, node: SVGElement}} Drawn */

/** @type {(id: string) => HTMLElement} */
const element = (id) => document.getElementById(id);

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS(element("vector").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @type {(x: number, y: number, radius: number) => string} */
const circle = (x, y, radius) => `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** The outline of a piece that keeps `gap` from the edges of its squares. @type {(isDisc: boolean, places: Place[], gap: number) => string} */
function outline(isDisc, places, gap) {
  if (isDisc) return circle(.5, .5, .47 - gap);
  const all = new Set(places.map(String));
  const radius = .2 - gap, side = 1 - 2 * gap;
  /** @type {(x: number, y: number, width: number, height: number) => string} */
  const box = (x, y, width, height) => {
    const [across, down, arc] = [width - 2 * radius, height - 2 * radius, `a${radius} ${radius} 0 0 1`];
    return `M${x + gap + radius} ${y + gap}h${across}${arc} ${radius} ${radius}v${down}${arc} ${-radius} ${radius}h${-across}${arc} ${-radius} ${-radius}v${-down}${arc} ${radius} ${-radius}z`;
  };
  return places.map(([row, column]) => {
    const [right, below, corner] = [[0, 1], [1, 0], [1, 1]].map(([down, across]) => all.has(String([row + down, column + across])));
    if (right && below && corner) return box(column, row, side + 1, side + 1);
    return box(column, row, side + right, side) + (below ? box(column, row, side, side + 1) : "");
  }).join("");
}

/** @type {(text: string, place: Place, attributes: Record<string, string>) => SVGElement} */
const writing = (text, [row, column], attributes) =>
  svg("text", { x: column + .5, y: row + .5, "font-size": Math.min(.46, 1.1 / [...text].length), ...attributes }, text);

/** A board as a picture. From one view to the next, each piece slides from where it was. */
class Board {
  /** @param {View[]} views All the views that it may show, in order. */
  constructor(views) {
    /** @type {Tile[]} */
    this.tiles = [[], ...views.flatMap((view) => view.newTiles ?? [])];
    this.layers = { ground: svg("g"), tiles: svg("g", { "shape-rendering": "crispEdges" }), fittings: svg("g"), trail: svg("g"), pieces: svg("g"), marks: svg("g") };
    this.node = svg("svg", { class: "board", "aria-hidden": "true" }, ...Object.values(this.layers));
    /** @type {Drawn[]} */
    this.drawn = [];
    /** @type {?Ground} */
    this.ground = null;
  }

  /** Shows `view` with squares of at most `side` pixels, and no higher than `height`. @type {(view: View, side: number, height: number) => void} */
  show(view, side, height) {
    const { pieces, labels, ground: { rows: ground } } = view;
    const columns = ground.reduce((most, row) => Math.max(most, row.length), 1);
    this.node.setAttribute("viewBox", `0 0 ${columns} ${ground.length}`);
    this.node.style.width = `${columns * Math.min(side, height / ground.length)}px`;
    if (view.ground !== this.ground) this.#drawGround(view.ground);
    this.#drawTiles(view.tiles ?? []);
    this.#movePieces(pieces);
    /** @type {(place: Place) => string} */
    const groundAt = ([row, column]) => ground[row][column];
    const notes = labels.map(([place, text]) =>
      writing(text, place, { class: `note ${{ " ": "outside", "#": "on-wall" }[groundAt(place)] ?? ""}` }));
    // A target shows through a piece: in its middle, or in a corner if that holds text.
    const covered = pieces.flatMap(([, , ink, , text, places]) => places.filter((place) => groundAt(place) === ".")
      .map(([row, column]) => svg("path", { d: text ? circle(column + .74, row + .74, .06) : circle(column + .5, row + .5, .13), fill: ink })));
    this.layers.marks.replaceChildren(...notes, ...covered);
  }

  /** Draws all pixels of one colour as one path. @param {number[][]} tiles */
  #drawTiles(tiles) {
    /** @type {Map<string, string>} */
    const paths = new Map();
    tiles.forEach((numbers, row) => numbers.forEach((number, column) => {
      const side = Math.sqrt(this.tiles[number].length), size = 1 / side;
      this.tiles[number].forEach((fill, at) => {
        const [x, y] = [column + at % side / side, row + Math.floor(at / side) / side];
        if (fill) paths.set(fill, `${paths.get(fill) ?? ""}M${x} ${y}h${size}v${size}h${-size}z`);
      });
    }));
    this.layers.tiles.replaceChildren(...[...paths].map(([fill, d]) => svg("path", { fill, d })));
  }

  /** @param {Ground} all */
  #drawGround(all) {
    this.ground = all;
    const { rows: ground, targets, walls } = all;
    /** @type {(symbols: string, shape: (x: number, y: number) => string) => string} */
    const path = (symbols, shape) => ground.map((line, row) => [...line].map((symbol, column) => symbols.includes(symbol) ? shape(column, row) : "").join("")).join("");
    /** @type {(x: number, y: number) => string} */
    const square = (x, y) => `M${x} ${y}h1v1h-1z`;
    this.layers.ground.replaceChildren(
      svg("path", { class: "floor", d: path("-.", square) }),
      svg("path", { class: "wall", d: path("#", square) }));
    const marks = targets.map(([[row, column], colour]) =>
      svg("path", { class: "target", d: circle(column + .5, row + .5, .2), style: colour ? `stroke: ${colour}; stroke-width: .14` : "" }));
    this.layers.fittings.replaceChildren(...marks, svg("path", { class: "edge", d: walls }));
  }

  /** @param {Piece[]} pieces */
  #movePieces(pieces) {
    const wanted = pieces.map(([isDisc, fill, ink, label, text, places]) => {
      const at = places[0];
      const form = places.map(([row, column]) => [row - at[0], column - at[1]]);
      return { kind: JSON.stringify([isDisc, fill, label, form]), at, isDisc, fill, ink, text, form };
    });
    const isFirst = this.drawn.length === 0;
    const left = new Map(this.drawn.map((old) => [old.kind + old.at, old]));
    // Pieces that have not moved are matched first, so that none takes another's place.
    const staying = wanted.map(({ kind, at }) => left.get(kind + at));
    staying.forEach((old) => old && left.delete(old.kind + old.at));
    this.layers.trail.replaceChildren();
    this.drawn = wanted.map(({ kind, at, isDisc, fill, ink, text, form }, index) => {
      /** @type {(old: Drawn) => number} */
      const distance = (old) => Math.abs(old.at[0] - at[0]) + Math.abs(old.at[1] - at[1]);
      const old = staying[index] ?? [...left.values()].filter((old) => old.kind === kind).sort((one, other) => distance(one) - distance(other))[0];
      if (old && !staying[index]) {
        left.delete(old.kind + old.at);
        this.layers.trail.append(svg("path", { class: "trail", d: outline(isDisc, form, .12), transform: `translate(${old.at[1]} ${old.at[0]})` }));
      }
      const node = old?.node ?? this.layers.pieces.appendChild(svg("g"));
      node.setAttribute("class", staying[index] || isFirst ? "piece" : "piece moved");
      node.style.transform = `translate(${at[1]}px, ${at[0]}px)`;
      node.replaceChildren(svg("path", { class: "rim", d: outline(isDisc, form, .05) }), svg("path", { d: outline(isDisc, form, .075), fill }));
      if (text) node.append(writing(text, middle(form), { fill: ink }));
      return { kind, at, node };
    });
    left.forEach(({ node }) => node.remove());
  }
}

/** Where a piece's text goes: its centre, if that lies on it. @type {(form: Place[]) => Place} */
function middle(form) {
  const centre = [0, 1].map((axis) => form.reduce((sum, place) => sum + place[axis], 0) / form.length);
  const all = new Set(form.map(String));
  return [Math.floor, Math.ceil].every((down) => [Math.floor, Math.ceil].every((across) => all.has(String([down(centre[0]), across(centre[1])])))) ? centre : form[0];
}

/** A small board for a table. @type {(view: View) => HTMLElement} */
function picture(view) {
  const text = make("pre", view.board);
  if (!view.pieces) return make("figure", text);
  const board = new Board([view]);
  board.show(view, 24, 130);
  text.className = "unseen";
  return make("figure", board.node, text, make("small", view.caption));
}

/** A count of solutions can have hundreds of digits. @type {(count: ?bigint) => string} */
function figure(count) {
  if (count === null) return "–";
  const digits = String(count);
  return digits.length > 12 ? `${digits[0]}.${digits[1]}e${digits.length - 1}` : count.toLocaleString("en");
}
