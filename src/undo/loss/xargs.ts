import { commandsFor, type Xargs } from "../../command/effects/xargs.ts";
import { type Bytes, follow, onDisk, statsOf } from "../../system/byte-paths.ts";
import { UserError } from "../../system/errors.ts";
import { readFileSync } from "../../system/fs.ts";
import { combine, type Loss, type LossOf, type Site, uncertain } from "./loss.ts";

/** `xargs`: what the commands that it would build from its input destroy. */
export function xargsLoss(xargs: Xargs, site: Site, lossOf: LossOf): Loss {
  const input = xargs.listFile === undefined ? site.input() : readList(xargs.listFile, site.cwd);
  const loss = combine([...commandsFor(xargs, input)].map((argv) => lossOf(argv, { ...site, input: () => "" })));
  return xargs.maySkip ? uncertain(loss) : loss;
}

function readList(file: Bytes, cwd: Bytes): Bytes {
  const path = /^\/(dev|proc)\//.test(file) ? file : follow(cwd, file);
  if (!path) return "";
  // Reading a pipe would take the names away from xargs.
  if (!statsOf(path)?.isFile()) throw new UserError("xargs -a reads no regular file; pipe the names into xargs");
  return readFileSync(onDisk(path), "latin1");
}
