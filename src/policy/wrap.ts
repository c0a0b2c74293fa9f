import type { Ruling } from "../../protocols/decision.ts";
import { type Command, callOf, valuesOf } from "../command/line.ts";
import { wrappedProgram } from "../command/rtk-arguments.ts";
import { type Edit, insertAt } from "../command/splice.ts";
import { coverageOfLine } from "./coverage.ts";
import { inDeletedFolder } from "./deleted-folder.ts";
import type { PendingCommand } from "./pending.ts";
import { firstMatch, ruleForLine, spellingsOf } from "./permissions.ts";
import { withSourcedFiles } from "./sourced.ts";

export interface Wrapping {
  edits: Edit[];
  rulings: Ruling[];
  /** Why there are no edits. */
  reason: string;
}

/** The `rewrite` route: an `rtk ` before each covered command, unless that could change a permission's outcome. */
export async function wrapCommands(pending: PendingCommand): Promise<Wrapping> {
  const code = withSourcedFiles(pending.line, pending.readFile);
  const { line } = code;
  const rulings: Ruling[] = [];
  const candidates: { command: Command; index: number; rtk: string; run: string; ruling: Ruling }[] = [];
  // The `shell` route's functions check for these as they run.
  const rewrites = pending.route === "rewrite";
  const misleads = mayMisleadRuntime({ ...pending, line });
  const stranded = inDeletedFolder(line);
  for (const [command, coverage] of coverageOfLine(code, pending.config)) {
    const ruling = { command: line.text.slice(command.start, command.end), rule: coverage.rule };
    rulings.push(ruling);
    if (!coverage.covered) continue;
    if (rewrites && (misleads || stranded.has(command))) ruling.rule = "skip.rtk-may-not-start";
    else if (rewrites && pending.unwrappable?.includes(callOf(command).program)) ruling.rule = "skip.agent-needs-name";
    else {
      const rtk = coverage.pathChanged ? pending.rtk.absolute : pending.rtk.usual;
      const run = coverage.showsLog ? "run --by-content -- " : needsRun(command, coverage.index) ? "run -- " : "";
      candidates.push({ command, index: coverage.index, rtk, run, ruling });
    }
  }
  const standDown = (reason: string): Wrapping => ({ edits: [], rulings, reason });
  if (candidates.length === 0) return standDown("nothing here is compacted");
  if (!rewrites) return standDown(`compaction is left to the route "${pending.route}"`);
  if (pending.handsOff) return standDown(pending.handsOff);

  const { rules, functions } = await pending.settings();
  // A rule on the rewritten text counts too: allowing `rtk *` must not approve whatever rtk is put before.
  const rewritten = candidates.flatMap(({ command, index, rtk, run }) =>
    spellingsOf(command, index).flatMap((text) => [`${rtk} ${text}`, `rtk ${text}`, `${rtk} ${run}${text}`]),
  );
  // An agent may look into `bash -c`, but not once `rtk` stands before it.
  const within = line.invocations.flatMap(({ parent, program, args }) => (parent ? [program, ...args].join(" ") : []));
  const rule = ruleForLine(rules, line.text, line.commands) ?? firstMatch(rules, [...rewritten, ...within]);
  if (rule) return standDown(`the ${rule.effect} rule ${rule.text} may match`);

  const edits: Edit[] = [];
  for (const { command, index, rtk, run, ruling } of candidates) {
    const names = [command.words[0]?.text ?? "", rtk];
    if (names.some((name) => functions.includes(name) || line.defined.has(name))) ruling.rule = "skip.own-function";
    else edits.push(insertAt(command.words[index]?.start ?? 0, `${rtk} ${run}`));
  }
  return { edits, rulings, reason: "the shell has a function or alias of that name" };
}

/** rtk's runtime obeys these two variables, which an `export $(cat .env)` may set too. */
function mayMisleadRuntime({ line, env }: PendingCommand): boolean {
  return !!(env.BUN_OPTIONS || env.BUN_BE_BUN) || [...line.variables].some((name) => /[$`]/.test(name));
}

/** Whether rtk would take the program for a subcommand of its own, as it would `log` or `test`. */
function needsRun(command: Command, index: number): boolean {
  const argv = valuesOf(command).slice(index);
  const wrapped = wrappedProgram(argv);
  return wrapped?.lead.length !== 0 || wrapped.kept.length !== argv.length;
}
