import { biome } from "./builds/biome.ts";
import { cargo } from "./builds/cargo.ts";
import { cc } from "./builds/cc.ts";
import { cmake } from "./builds/cmake.ts";
import { eslint } from "./builds/eslint.ts";
import { go } from "./builds/go.ts";
import { gradle } from "./builds/gradle.ts";
import { make } from "./builds/make.ts";
import { markdownlint } from "./builds/markdownlint.ts";
import { maven } from "./builds/maven.ts";
import { msbuild } from "./builds/msbuild.ts";
import { next } from "./builds/next.ts";
import { prettier } from "./builds/prettier.ts";
import { prisma } from "./builds/prisma.ts";
import { pythonMessages, ruff } from "./builds/python-linters.ts";
import { rustc } from "./builds/rustc.ts";
import { sphinx } from "./builds/sphinx.ts";
import { labelledLines, turbo } from "./builds/tasks.ts";
import { tsc } from "./builds/tsc.ts";
import { vite } from "./builds/vite.ts";
import type { Format } from "./core/format.ts";
import { lintStaged, preCommit } from "./git/hooks.ts";
import { exactHunks } from "./git/hunks.ts";
import { diffStat } from "./git/stat.ts";
import { actionsLog } from "./github/actions-log.ts";
import { checks } from "./github/views.ts";
import { apt } from "./installs/apt.ts";
import { dependencyTree } from "./installs/dependency-tree.ts";
import { npm } from "./installs/npm.ts";
import { pip } from "./installs/pip.ts";
import { pnpm } from "./installs/pnpm.ts";
import { yarn } from "./installs/yarn.ts";
import { stampedLog } from "./services/logs.ts";
import { terraform } from "./services/terraform.ts";
import { wgetDots } from "./services/wget.ts";
import { bunTest } from "./tests/bun-test.ts";
import { cargoTest } from "./tests/cargo-test.ts";
import { ctest } from "./tests/ctest.ts";
import { goPackages } from "./tests/go-packages.ts";
import { goStack } from "./tests/go-stack.ts";
import { goTest } from "./tests/go-test.ts";
import { jest } from "./tests/jest.ts";
import { jvmStack } from "./tests/jvm-stack.ts";
import { mocha } from "./tests/mocha.ts";
import { nodeSpec } from "./tests/node-spec.ts";
import { nodeStack } from "./tests/node-stack.ts";
import { nodeTap } from "./tests/node-tap.ts";
import { playwright } from "./tests/playwright.ts";
import { pytest } from "./tests/pytest.ts";
import { pythonTraceback } from "./tests/python-traceback.ts";
import { pythonWarnings } from "./tests/python-warnings.ts";
import { rspec } from "./tests/rspec.ts";
import { rustBacktrace } from "./tests/rust-backtrace.ts";
import { sympyTests } from "./tests/sympy.ts";
import { djangoMigrations, djangoTests, unittest } from "./tests/unittest.ts";
import { vitest } from "./tests/vitest.ts";

/** The formats that are recognised by their content, behind `npm test`, `make`, a script or `| tail`. */
export const RECOGNISED: readonly Format[] = [
  // Tests
  pytest,
  unittest,
  djangoTests,
  djangoMigrations,
  sympyTests,
  pythonTraceback,
  pythonWarnings,
  nodeTap,
  nodeSpec,
  nodeStack,
  cargoTest,
  rustBacktrace,
  goTest,
  goPackages,
  goStack,
  ctest,
  jvmStack,
  rspec,
  vitest,
  jest,
  mocha,
  bunTest,
  playwright,
  // Builds and linters
  pythonMessages,
  ruff,
  sphinx,
  cargo,
  rustc,
  cc,
  make,
  cmake,
  go,
  maven,
  gradle,
  msbuild,
  tsc,
  eslint,
  biome,
  markdownlint,
  prettier,
  prisma,
  vite,
  next,
  turbo,
  labelledLines,
  // Installs
  pip,
  apt,
  npm,
  pnpm,
  yarn,
  dependencyTree,
  // git, listings and searches
  exactHunks,
  diffStat,
  lintStaged,
  preCommit,
  actionsLog,
  checks,
  // Containers, logs and data
  stampedLog,
  wgetDots,
  terraform,
];
