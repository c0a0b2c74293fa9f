import { buildRtk } from "./compile.mjs";

buildRtk();
