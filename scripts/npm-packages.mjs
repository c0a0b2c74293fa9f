import fs from "node:fs";
import path from "node:path";
import { MANIFEST, ROOT } from "./compile.mjs";
import { write } from "./files.mjs";
import { writeNotices } from "./notices.mjs";

const { name, description, license } = MANIFEST;

/**
 * Writes a package for each of `binaries`, a map from platform to file, and the main package, which has them as
 * optional dependencies. None has an install script. Gives their folders, in the order to publish them.
 */
export function writeNpmPackages(folder, binaries, version = MANIFEST.version) {
  const writePackage = (subfolder, manifest, files) => {
    const root = path.join(folder, subfolder);
    write(`${root}/package.json`, {
      name,
      version,
      description,
      license,
      ...manifest,
      publishConfig: { access: "public" },
    });
    for (const [to, from] of Object.entries({ LICENSE: "LICENSE", ...files }))
      fs.cpSync(path.resolve(ROOT, from), path.join(root, to), { recursive: true });
    return root;
  };
  const nameOf = (platform) => `${name}-${platform.name}`;
  const platformFolders = [...binaries].map(([platform, binary]) => {
    const { os, cpu, libc, suffix } = platform;
    const manifest = { name: nameOf(platform), os: [os], cpu: [cpu], libc: libc && [libc], preferUnplugged: true };
    const root = writePackage(platform.name, manifest, { [`bin/rtk${suffix}`]: binary });
    writeNotices(root);
    return root;
  });
  const optionalDependencies = Object.fromEntries([...binaries.keys()].map((platform) => [nameOf(platform), version]));
  const manual = Object.fromEntries(["README.md", "INSTALL.md", "docs"].map((file) => [file, file]));
  const files = { "bin/rtk.cjs": "scripts/launcher.cjs", ...manual };
  return [...platformFolders, writePackage("main", { bin: { rtk: "bin/rtk.cjs" }, optionalDependencies }, files)];
}
