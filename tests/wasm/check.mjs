// Calls the functions of `hints.rs`, whose bindings are in the folder that is the first argument.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** @typedef {{frame: (milliseconds: number) => string, play: (turn: number) => boolean, with_table: (bytes: Uint8Array) => Game | undefined}} Game */
/** @type {{DialGame: new (marks: bigint, mark: bigint) => Game, take: (counters: number, nodes: number) => string, turn: (solver: string, limit: string, marks: bigint, mark: bigint) => string, wins: (solver: string, limit: string, counters: number) => string}} */
const { DialGame, take, turn, wins } = createRequire(import.meta.url)(`${process.argv[2]}/gamesearch_test_wasm.js`);
const huge = 1n << 60n;

assert.equal(turn("bfs", "none", 100n, 28n), "[1, 1, -10, -10, -10]");
for (const solver of ["bfs", "ranked", "iddfs", "astar", "anytime"]) {
  for (const limit of ["none", "threads"]) {
    assert.equal(JSON.parse(turn(solver, limit, 100n, 28n)).length, 5, solver);
  }
}
for (const solver of ["bfs", "iddfs", "astar", "anytime"]) {
  assert.equal(turn(solver, "time", huge, huge / 2n), "Time", solver);
  assert.equal(turn(solver, "nodes", huge, huge / 2n), "Nodes", solver);
}
assert.equal(turn("bfs", "memory", huge, huge / 2n), "Memory");
assert.equal(turn("bfs", "cancel", huge, huge / 2n), "Cancelled");
// There are more ranks than addresses, so it must hash.
assert.equal(turn("ranked", "none", 1n << 40n, 28n), "[1, 1, -10, -10, -10]");
for (const solver of ["grundy", "minimax", "dfpn"]) {
  assert.deepEqual([40, 41].map((counters) => wins(solver, "threads", counters)), ["false", "true"]);
  assert.equal(wins(solver, "nodes", 100000), "Nodes", solver);
}

const game = new DialGame(100000n, 20002n);
assert.match(game.frame(0), /^Guess/);
while (game.frame(5).startsWith("Guess"));
assert.equal(game.frame(0), "Proved(-1)");
assert.ok(game.play(-1) && game.play(-1) && !game.play(7));
assert.equal(game.frame(0), "Proved(-10)");
assert.match(new DialGame(huge, huge / 2n).frame(5), /^Guess/);
const table = readFileSync(`${process.argv[2]}/dial.table`);
assert.equal(new DialGame(1000n, 70n).with_table(table)?.frame(0), "Proved(-10)");
assert.equal(new DialGame(1000n, 70n).with_table(table.subarray(1)), undefined);
assert.equal(take(2002, 50), "Proved(2)");
console.log("WebAssembly works");
