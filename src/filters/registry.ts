import { pythonMessages, ruff } from "./builds/python-linters.ts";
import { sphinx } from "./builds/sphinx.ts";
import type { Format } from "./core/format.ts";
import { exactHunks } from "./git/hunks.ts";
import { pip } from "./installs/pip.ts";
import { nodeSpec } from "./tests/node-spec.ts";
import { nodeStack } from "./tests/node-stack.ts";
import { nodeTap } from "./tests/node-tap.ts";
import { pytest } from "./tests/pytest.ts";
import { pythonTraceback } from "./tests/python-traceback.ts";
import { pythonWarnings } from "./tests/python-warnings.ts";
import { sympyTests } from "./tests/sympy.ts";
import { djangoMigrations, djangoTests, unittest } from "./tests/unittest.ts";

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
  // Builds and linters
  pythonMessages,
  ruff,
  sphinx,
  // Installs
  pip,
  // git, listings and searches
  exactHunks,
  // Containers, logs and data
];
