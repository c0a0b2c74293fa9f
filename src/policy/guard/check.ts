import { posix } from "node:path";
import { isTestFile } from "../../command/code/interpreters.ts";
import { programsIn } from "../../command/launchers.ts";
import { type FilePlace, type Invocation, isCutShort, type Line, parentsOf } from "../../command/line.ts";
import { plain, shown } from "../../command/marks.ts";
import { MAX_COMMAND_LENGTH } from "../../command/read.ts";
import { type LineWithScripts, readWithScripts } from "../../command/scripts/behind.ts";
import type { Edit } from "../../command/splice.ts";
import type { Variables } from "../../command/trace/scope.ts";
import { packsInForce } from "../../config/config.ts";
import type { GuardRule } from "../../config/guard.ts";
import { allowsItself, builtInDenials, type GuardContext, isEnabled, SELF_ALLOWANCE } from "./built-ins.ts";
import { reachesThrowAwayContainer } from "./conditions/containers.ts";
import { Created } from "./conditions/created.ts";
import type { Scene } from "./conditions/scene.ts";
import { CONDITIONS } from "./conditions.ts";
import { statementsOnLastingData } from "./databases/throw-away.ts";
import { type Machine, UNKNOWN_MACHINE } from "./machine.ts";
import type { Denial } from "./match.ts";
import { packRules } from "./packs.ts";
import { editFor, matchRule, rulesByProgram } from "./rules.ts";
import { namesDestruction } from "./uninspectable.ts";

export interface LineContext extends GuardContext {
  /** What the agent's shell has. */
  shellVariables: Variables;
  machine: Machine | undefined;
}

export interface RuleMatch {
  rule: string;
  message: string;
  action: GuardRule["action"];
  /** The command that it is about, as it would run. */
  command: string;
  /** It stands in a file, which the message names. */
  isInFile?: boolean;
  /** For a rewrite that can be made. */
  edit?: Edit | undefined;
}

export interface Findings {
  matches: RuleMatch[];
  /** All that the line would run, as one text. An allowance holds while it stays the same. */
  evidence(): string;
}

const UNINSPECTABLE: Denial = {
  rule: "guard.uninspectable",
  message: `It nests too deeply or is too long (over ${MAX_COMMAND_LENGTH} characters) to be checked, and it names something destructive. Split it into simpler commands.`,
};

/** What the built-in rules, the packs and the user's rules say about a line and the scripts behind it, in the order in which it would run. */
export function checkLine(typed: Line, context: LineContext): Findings {
  const { cwd, env, guard, machine = UNKNOWN_MACHINE } = context;
  const own = guard.rules.map((rule) => ({ ...rule, id: `user.${rule.id}` }));
  const rules = [
    ...own,
    ...packsInForce(guard, env)
      .flatMap(packRules)
      .filter(({ id }) => !guard.disabled.includes(id)),
  ];
  const line = readWithScripts(typed.text, cwd, context.shellVariables, machine.disk);
  const matches = matchesIn(line, rules, context);
  const addNew = (others: readonly RuleMatch[]): void => {
    const known = new Set(matches.map(({ rule }) => rule));
    matches.push(...others.filter(({ rule }) => !known.has(rule)));
  };
  // A script that is too much to follow must not hide the rest of the line.
  if (isCutShort(line) && !isCutShort(typed))
    addNew(matchesIn({ ...line, invocations: typed.invocations }, rules, context));
  if (typed.losesWord) {
    // The shell may have a variable that the hook lacks. Without its word, `ssh $HOST dropdb` is a login to "dropdb".
    const ifSet = matchesIn(readWithScripts(typed.text, cwd, undefined, machine.disk), rules, context);
    addNew(ifSet.filter(({ action, isInFile }) => action === "ask" && !isInFile));
  }
  if (isCutShort(typed) && isEnabled(UNINSPECTABLE, context) && namesDestruction(typed.text, rules)) {
    matches.push({ ...UNINSPECTABLE, action: "deny", command: typed.text.slice(0, 80) });
  }
  const evidence = (): string =>
    JSON.stringify([line.invocations.map(({ words }) => words), [...line.files.opened.values()]]);
  return { matches, evidence };
}

function matchesIn(line: LineWithScripts, rules: readonly GuardRule[], context: LineContext): RuleMatch[] {
  const scene: Scene = { line, machine: context.machine ?? UNKNOWN_MACHINE, created: new Created() };
  const rulesFor = rulesByProgram(rules);
  return line.invocations.flatMap((invocation): RuleMatch[] => {
    const { words, writes, surroundings } = invocation;
    const toMatch = (
      { rule, message }: Pick<RuleMatch, "rule" | "message">,
      action: RuleMatch["action"],
      origin = surroundings?.origin,
    ): RuleMatch => ({
      rule,
      action,
      message: origin ? `${placeOf(origin, context.cwd)}: ${message}` : message,
      command: shown(words.join(" ") || `> ${writes.join(" ")}`),
      isInFile: origin !== undefined,
    });
    const denials = [...builtInDenials(invocation, context), ...(allowsItself(invocation) ? [SELF_ALLOWANCE] : [])];
    const lasting = statementsOnLastingData(invocation, scene);
    const matches = rulesFor(programsIn(invocation).map(({ name }) => name)).flatMap((rule): RuleMatch[] => {
      const isOwn = rule.id.startsWith("user.");
      const found = matchRule(rule, invocation, isOwn ? undefined : lasting);
      if (!found || !(isOwn || packRuleHolds(rule, found.positions, invocation, scene, context.cwd))) return [];
      const message = rule.safer ? `${rule.message} Safer: ${rule.safer}` : rule.message;
      const match = toMatch(
        { rule: rule.id, message },
        rule.action,
        found.statement?.originAmong(line.files.opened.values()),
      );
      return [{ ...match, edit: rule.action === "rewrite" ? editFor(rule, invocation, line.text) : undefined }];
    });
    scene.created.note(invocation);
    return [...denials.map((denial) => toMatch(denial, "deny")), ...matches];
  });
}

function packRuleHolds(
  { id }: GuardRule,
  [program = 0]: readonly number[],
  invocation: Invocation,
  scene: Scene,
  cwd: string,
): boolean {
  const inTestSuite = [invocation, ...parentsOf(invocation)].some(
    ({ surroundings }) => surroundings?.origin && isTestFile(surroundings.origin.file, cwd),
  );
  if (inTestSuite || (/^(databases|remote-files)\./.test(id) && reachesThrowAwayContainer(invocation, scene)))
    return false;
  return CONDITIONS[id]?.(invocation, scene, invocation.words.slice(program + 1).map(plain)) ?? true;
}

function placeOf({ file, line }: FilePlace, cwd: string): string {
  const relative = posix.relative(cwd, file);
  return `${shown(relative.startsWith("..") || !file.startsWith("/") ? file : relative)}:${line}`;
}
