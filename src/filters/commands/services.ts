import type { CommandRule } from "./rule.ts";

export const SERVICE_RULES: readonly CommandRule[] = [];
