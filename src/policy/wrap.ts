import type { Ruling } from "../../protocols/decision.ts";
import { type Command, type Script, valuesOf } from "../command/script.ts";
import { type Edit, insertAt } from "../command/splice.ts";
import { callsIn } from "../compact/commands/match.ts";
import { coverageOf } from "./coverage.ts";
import { firstMatch, ruleForLine, spellingsOf } from "./permissions.ts";
import type { Request } from "./request.ts";

export interface Wrapping {
  edits: Edit[];
  rulings: Ruling[];
  /** Why there are no edits. */
  reason: string;
}

/** Scripts that are sourced to set variables. Any other may define functions that rtk cannot see. */
const SETS_VARIABLES_ONLY = /(^|\/)(activate|\.?env(\.[\w.]+)?|nvm\.sh|conda\.sh)$/;

/** The `rewrite` route: an `rtk ` before each covered command, unless that could change a permission's outcome. */
export async function wrapCommands(line: string, script: Script, request: Request): Promise<Wrapping> {
  const rulings: Ruling[] = [];
  const candidates: { command: Command; index: number; rtk: string; ruling: Ruling }[] = [];
  let unseenFunctions = false;
  for (const command of script.commands) {
    const argv = valuesOf(command);
    const coverage = coverageOf(command, script, request.config);
    const ruling = { command: line.slice(command.start, command.end), rule: coverage.rule };
    rulings.push(ruling);
    unseenFunctions ||= mayDefineFunctions(argv);
    if (!coverage.covered) continue;
    if (unseenFunctions) ruling.rule = "skip.own-function";
    else if (request.unwrappable?.includes(callsIn(argv)[0]?.program ?? "")) ruling.rule = "skip.agent-needs-name";
    else {
      const rtk = coverage.pathChanged ? request.rtk.absolute : request.rtk.usual;
      candidates.push({ command, index: coverage.index, rtk, ruling });
    }
  }
  const standDown = (reason: string): Wrapping => ({ edits: [], rulings, reason });
  if (candidates.length === 0) return standDown("nothing here is compacted");
  if (request.route !== "rewrite") return standDown(`compaction is left to the route "${request.route}"`);
  if (request.handsOff) return standDown(request.handsOff);

  const { rules, functions } = await request.settings();
  // A rule on the rewritten text counts too: allowing `rtk *` must not approve whatever rtk is put before.
  const rewritten = candidates.flatMap(({ command, index, rtk }) =>
    spellingsOf(command, index).flatMap((text) => [`${rtk} ${text}`, `rtk ${text}`]),
  );
  const rule = ruleForLine(rules, line, script.commands) ?? firstMatch(rules, rewritten);
  if (rule) return standDown(`the ${rule.effect} rule ${rule.text} may match`);

  const edits: Edit[] = [];
  for (const { command, index, rtk, ruling } of candidates) {
    const names = [command.words[0]?.text ?? "", rtk];
    if (names.some((name) => functions.includes(name) || script.defined.has(name))) ruling.rule = "skip.own-function";
    else edits.push(insertAt(command.words[index]?.start ?? 0, `${rtk} `));
  }
  return { edits, rulings, reason: "the shell has a function or alias of that name" };
}

function mayDefineFunctions([name, file = ""]: readonly string[]): boolean {
  return name === "eval" || ((name === "source" || name === ".") && !SETS_VARIABLES_ONLY.test(file));
}
