// Usage: ruff.js SETTINGS_JSON --check|--format FILE...
// Ruff's linter and formatter, from its WebAssembly build, which has no command of its own.
"use strict";
const { readFileSync, writeFileSync } = require("node:fs");
const { PositionEncoding, Workspace } = require("@astral-sh/ruff-wasm-nodejs");

const [settings, mode, ...files] = process.argv.slice(2);
const ruff = new Workspace(JSON.parse(settings), PositionEncoding.Utf16);

function complain(message) {
  console.log(message);
  process.exitCode = 1;
}

for (const file of files) {
  let source = readFileSync(file, "utf8");
  const formatted = ruff.format(source);
  if (formatted !== source && mode === "--format") writeFileSync(file, (source = formatted));
  if (formatted !== source) complain(`${file}: not formatted; run src/tools/python-lint --format`);
  for (const { start_location: at, code, message } of ruff.check(source)) complain(`${file}:${at.row}: ${code} ${message}`);
}
