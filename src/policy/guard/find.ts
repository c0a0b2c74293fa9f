import { baseName } from "../../command/call.ts";
import { plain } from "../../command/marks.ts";

/** Tests that pick out particular files. `-type f` and `-mtime +1` pick nearly all. */
const NARROWS = /^-(i?(l?name|path|wholename|regex)|empty|inum|samefile|xtype|size)$/;

/** The folders that a `find` starts from. */
export function rootsOf([, ...args]: readonly string[]): string[] {
  const roots: string[] = [];
  for (const arg of args) {
    if (/^-([HLPEXdsx]|O\d|-)$/.test(arg)) continue;
    if (/^[-(!]/.test(plain(arg))) break;
    roots.push(arg);
  }
  return roots.length > 0 ? roots : ["."];
}

/** Whether a `find` leaves out the folders that it starts from, or takes only what is old in them. */
export const keepsRoots = (args: readonly string[]): boolean =>
  args.some((arg, index) => /^-(mindepth|[acm](time|min))$/.test(arg) || (arg === "-type" && args[index + 1] !== "d"));

/** Whether a `find` reaches an action of this kind with no test before it that picks out particular files. */
export function findsEverything(args: readonly string[], action: "deletes" | "prints"): boolean {
  // One for each open bracket: whether its current alternative is narrowed, and whether all the earlier ones were.
  const outer: (typeof group)[] = [];
  let group = { narrowed: false, earlier: true, negated: false };
  let acted = false;
  for (const [index, arg] of args.entries()) {
    const negated = args[index - 1] === "!" || args[index - 1] === "-not";
    const value = args[index + 1] ?? "";
    if (arg === "(") {
      outer.push(group);
      group = { narrowed: false, earlier: true, negated };
    } else if (arg === ")") {
      const closed = group;
      group = outer.pop() ?? group;
      group.narrowed ||= closed.narrowed && closed.earlier && !closed.negated;
    } else if (arg === "-o" || arg === "-or") {
      group = { ...group, narrowed: false, earlier: group.earlier && group.narrowed };
    } else if (action === "deletes" ? deletes(args, index) : /^-print0?$/.test(arg)) {
      if (!group.narrowed && !outer.some(({ narrowed }) => narrowed)) return true;
      acted = true;
    } else if (!negated) {
      group.narrowed ||= (NARROWS.test(arg) && !/^\.?\*$/.test(value)) || (arg === "-type" && /^[lsp]$/.test(value));
    }
  }
  return action === "prints" && !acted && !(group.narrowed && group.earlier);
}

function deletes(args: readonly string[], index: number): boolean {
  if (!/^-exec(dir)?$/.test(args[index] ?? "")) return args[index] === "-delete";
  const [first = "", second = ""] = args.slice(index + 1, index + 3).map(baseName);
  return /^(rm|unlink|shred)$/.test(first === "sudo" ? second : first);
}
