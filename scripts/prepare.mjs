// npm's `prepare`: builds the binary for `npm pack` and for an install from git.
import fs from "node:fs";
import path from "node:path";
import { BINARY, buildRtk, MANIFEST, npm, ROOT } from "./compile.mjs";

// For an install from git, npm first runs a nested install in its clone, and then runs `prepare` again to pack it.
if (process.env._PACOTE_NO_PREPARE_ === undefined) {
  if (path.basename(ROOT).startsWith("git-clone")) undoGlobalLink();
  buildRtk();
  // npm links a command only if its file is there. Windows then runs the .exe of that name.
  if (process.platform === "win32") fs.copyFileSync(BINARY, path.join(ROOT, MANIFEST.bin.rtk));
}

/** With -g, the nested install links the temporary clone into the global folder, and npm would unpack through that link. */
function undoGlobalLink() {
  const installed = path.join(npm(["root", "--global"], { encoding: "utf8" }).trim(), MANIFEST.name);
  if (!fs.existsSync(installed) || fs.realpathSync(installed) !== fs.realpathSync(ROOT)) return;
  fs.unlinkSync(installed);
  fs.mkdirSync(installed);
}
