// npm's `prepare`: builds the binary for `npm pack` and for an install from git.
import fs from "node:fs";
import path from "node:path";
import { buildRtk, npm, ROOT } from "./compile.mjs";

// For an install from git, npm first runs a nested install in its clone, and then runs `prepare` again to pack it.
if (process.env._PACOTE_NO_PREPARE_ === undefined) {
  if (path.basename(ROOT).startsWith("git-clone")) undoGlobalLink();
  buildRtk();
}

/** With -g, the nested install links the temporary clone into the global folder, and npm would unpack through that link. */
function undoGlobalLink() {
  const installed = path.join(npm(["root", "--global"], { encoding: "utf8" }).trim(), "rtk");
  if (!fs.existsSync(installed) || fs.realpathSync(installed) !== fs.realpathSync(ROOT)) return;
  fs.unlinkSync(installed);
  fs.mkdirSync(installed);
}
