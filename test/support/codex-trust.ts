import { rtkHooks } from "../../init/codex-trust.ts";

/** What Codex writes into config.toml once the user has accepted all of rtk's hooks. */
export const trustRecords = (box) =>
  rtkHooks(box.read("~/.codex/hooks.json"))
    .map(({ place, hash }) => `[hooks.state."${box.path("~/.codex/hooks.json")}:${place}"]\ntrusted_hash = "${hash}"\n`)
    .join("");
