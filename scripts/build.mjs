import { compile } from "./compile.mjs";

compile("src/main.ts", "dist/rtk");
