import type { Decision } from "../../protocols/decision.ts";
import { baseName } from "../command/call.ts";
import { childrenOf } from "../command/children.ts";
import { pastWrappers, readArgv } from "../command/launchers.ts";
import { type Command, valuesOf, type Word } from "../command/line.ts";
import { readLine } from "../command/read.ts";
import { startsJob } from "../command/rtk-arguments.ts";
import type { PendingCommand } from "./pending.ts";
import { withText } from "./pending.ts";
import { firstMatch, spellingsOf } from "./permissions.ts";
import { typedRtkOf } from "./typed-rtk.ts";

/** The `rtk` that starts a job, and its command as it would be typed without. */
interface JobCommand {
  rtk: Word;
  bare: Command;
}

/** `rtk bg --` */
const PREFIX_WORDS = 3;
const UNCLEAR = "rtk cannot show this job to the permission rules. Write it plainly, as: rtk bg -- PROGRAM [ARGS...]";
const RETYPE = "The permission rules must see a job's command, also without rtk. Run this instead:";

/**
 * The agent's rules would see only `rtk bg`. So `rtk bg -- CMD` becomes `rtk bg --judge && CMD; rtk bg -- CMD`:
 * the first CMD never runs, but the agent judges it, by its own modes and by rules that rtk cannot see.
 */
export async function exposeJobs(decision: Decision, pending: PendingCommand): Promise<Decision> {
  if (decision.action === "deny") return decision;
  const { line } = decision.action === "rewrite" ? withText(pending, decision.command) : pending;
  const deny = (reason: string): Decision => ({ action: "deny", reason, rulings: decision.rulings });
  if (line.problem) return decision;
  if (line.commands.some(hidesForm)) return deny(UNCLEAR);
  const jobs = line.commands.flatMap((command) => jobIn(command) ?? []);
  if (jobs.length === 0) return decision;

  const denials = (await pending.settings()).rules.filter(({ effect }) => effect === "deny");
  const rule = firstMatch(
    denials,
    jobs.flatMap(({ bare }) => spellingsOf(bare)),
  );
  if (rule) return deny(`rtk: the user's deny rule ${rule.text} may match this job, so rtk bg does not run it.`);

  // Before the whole line, since Claude asks about any group, and a step in the middle would change what `||` means.
  const rtk = jobs.every(({ rtk }) => rtk.text === "rtk") ? "rtk" : pending.rtk.absolute;
  const shown = `${[`${rtk} bg --judge`, ...jobs.map(({ bare }) => [...bare.prefix, ...bare.words].map(({ text }) => text).join(" "))].join(" && ")}; `;
  if (line.text.startsWith(shown)) return decision;
  if (readLine(shown).problem) return deny(UNCLEAR);
  const command = shown + line.text;
  return pending.canRewrite ? { ...decision, action: "rewrite", command } : deny(`${RETYPE} ${command}`);
}

/** Where `rtk bg` stands in a command that runs it, or -1. */
function indexOfBg(command: Command): number {
  const argv = valuesOf(command);
  const index = argv.findIndex((word, at) => baseName(word) === "rtk" && argv[at + 1] === "bg");
  const call = readArgv(argv);
  return index === call.index || (index > 0 && [...childrenOf(call, "")].length > 0) ? index : -1;
}

/** `rtk bg $X` might turn into a job, and so might a last `rtk bg` that xargs completes. */
function hidesForm(command: Command): boolean {
  const index = indexOfBg(command);
  return index !== -1 && !(command.words[index + 2]?.literal ?? index === 0);
}

function jobIn(command: Command): JobCommand | undefined {
  const from = indexOfBg(command);
  const rtk = command.words[from];
  if (!rtk || !startsJob(valuesOf(command).slice(from + 1))) return undefined;
  const inner = { ...command, words: command.words.toSpliced(from, PREFIX_WORDS) };
  return { rtk, bare: jobIn(inner)?.bare ?? withoutRtk(inner) };
}

function withoutRtk(command: Command): Command {
  const wrappers = command.words.slice(0, pastWrappers(readArgv(valuesOf(command))));
  const real = typedRtkOf(command)?.real;
  return real ? { ...command, words: [...wrappers, ...real.words] } : command;
}
