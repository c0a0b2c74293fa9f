import { formatOf, omitting } from "../parts/steps.ts";

const UNCHANGED = /^\S{1,500} \d+ms \(unchanged\)$/;

/** `prettier --write` lists every file. Those that it changed stay. */
export const prettier = formatOf("prettier", [UNCHANGED], () => [omitting(UNCHANGED)]);
