import { expect, test } from "vitest";
import { readArgv } from "../../../src/command/launchers.ts";
import { matchCommand } from "../../../src/compact/commands/match.ts";

const ruleFor = (line) => matchCommand(readArgv(line.split(" ")))?.rule.id;

test.each([
  ["npm test", "package.script"],
  ["npm --prefix web run build", "package.script"],
  ["npm -w api test", "package.script"],
  ["pnpm -w lint", "package.script"],
  ["pnpm --filter api vitest run", "package.script"],
  ["yarn workspace api build", "package.script"],
  ["bun run build", "package.script"],
  ["bun test", "package.script"],
  ["pnpm why build", "package.report"],
  ["npm ci", "package.install"],
  ["pnpm add -D vitest", "package.install"],
  ["yarn", "package.install"],
  ["pnpm --filter api exec jest", "test.js"],
  ["npx -y typescript@5", "any.by-content"],
  ["npx --package typescript tsc", "build.js"],
  ["uv --directory api run pytest", "test.pytest"],
])("%s is covered by %s", (line, id) => expect(ruleFor(line)).toBe(id));

test.each([
  "npm",
  "npm view test",
  "npm login",
  "npm help run",
  "npm test --json",
  "pnpm update -i",
  "pnpm exec cat a.ts",
  "yarn info react",
  "yarn create vite",
  "bun -e console.log(1)",
  "bun repl",
  "node -e a.js",
])("%s is left alone", (line) => expect(ruleFor(line)).toBeUndefined());
