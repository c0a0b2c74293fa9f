import { buildRtk } from "./compile.mjs";

// CI builds while it installs other things, and then runs `npm test`.
if (process.env.RTK_BUILD !== "skip") buildRtk();
