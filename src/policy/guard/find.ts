import type { Find, FindAction } from "../../command/effects/find.ts";
import { effectOf } from "../../command/effects.ts";
import { readArgv } from "../../command/launchers.ts";

/** Tests that pick out particular files. `-type f` and `-mtime +1` pick nearly all. */
const NARROWS = /^-(i?(l?name|path|wholename|regex)|empty|inum|samefile|xtype|size)$/;

/** Whether a `find` leaves out the folders that it starts from, or takes only what is old in them. */
export const keepsRoots = ({ expression }: Find): boolean =>
  expression.some(
    (part, index) =>
      typeof part === "string" &&
      (/^-(mindepth|[acm](time|min))$/.test(part) || (part === "-type" && expression[index + 1] !== "d")),
  );

/** Whether a `find` reaches an action of this kind with no test before it that picks out particular files. */
export function findsEverything({ expression: args }: Find, action: "deletes" | "prints"): boolean {
  // One for each open bracket: whether its current alternative is narrowed, and whether all the earlier ones were.
  const outer: (typeof group)[] = [];
  let group = { narrowed: false, earlier: true, negated: false };
  let acted = false;
  for (const [index, arg] of args.entries()) {
    const negated = args[index - 1] === "!" || args[index - 1] === "-not";
    const value = String(args[index + 1]);
    if (arg === "(") {
      outer.push(group);
      group = { narrowed: false, earlier: true, negated };
    } else if (arg === ")") {
      const closed = group;
      group = outer.pop() ?? group;
      group.narrowed ||= closed.narrowed && closed.earlier && !closed.negated;
    } else if (arg === "-o" || arg === "-or") {
      group = { ...group, narrowed: false, earlier: group.earlier && group.narrowed };
    } else if (typeof arg !== "string") {
      if (action === "deletes" ? !deletes(arg) : !/^-print0?$/.test(arg.name)) continue;
      if (!group.narrowed && !outer.some(({ narrowed }) => narrowed)) return true;
      acted = true;
    } else if (!negated) {
      group.narrowed ||= (NARROWS.test(arg) && !/^\.?\*$/.test(value)) || (arg === "-type" && /^[lsp]$/.test(value));
    }
  }
  return action === "prints" && !acted && !(group.narrowed && group.earlier);
}

export function deletes({ name, does, command }: FindAction): boolean {
  const effect = effectOf(readArgv(command));
  // -ok asks first.
  return does === "delete" || (name.startsWith("-exec") && effect.kind === "remove" && effect.takesFiles);
}
