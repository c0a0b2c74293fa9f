import type { CommandRule } from "./rule.ts";

export const BUILD_RULES: readonly CommandRule[] = [{ id: "build.make", programs: ["make", "gmake"] }];
