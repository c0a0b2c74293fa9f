// Installs a current git into .cache/git, for the tests of reftable and of hooks in git's config.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const folder = path.resolve(import.meta.dirname, "../../.cache/git");

try {
  if (!fs.existsSync(path.join(folder, "bin/git"))) {
    execFileSync("micromamba", ["create", "-qy", "-p", folder, "-c", "conda-forge", "git=2.56"]);
  }
} catch (error) {
  if (error.code !== "ENOENT") throw error;
  console.warn("The tests that need a current git will be skipped. Install micromamba to fetch it.");
}
