import { hasAny, readArguments } from "../../../command/flags.ts";
import { argvOf, isBehind, valued } from "../../../command/launchers.ts";
import { type Invocation, parentsOf, stagesUpTo } from "../../../command/line.ts";
import type { Condition } from "./scene.ts";

/** Programs under whose name much unrelated work runs: runtimes, shells, browsers, editors, agents and shared servers. */
const BROAD_NAME = new RegExp(
  `^(${[
    "node|nodejs|bun|deno|npm|npx|pnpm|yarn|python|pythonw|py|java|javaw|ruby|php|perl|dotnet|go|beam\\.smp",
    "(ba|z|da|fi)?sh|sshd?|tmux|screen|powershell|pwsh|terminal|iterm",
    "(google[ -])?chrome|chromium(-browser)?|firefox|safari|msedge|brave|electron|code|cursor|n?vim|emacs",
    "claude|codex|gemini|opencode|copilot|qwen|docker|dockerd|containerd|postgres|mysqld?|mariadbd|mongod|redis(-server)?",
  ].join("|")})[\\d.]*(\\.exe)?$|^$`,
  "i",
);
/** A path elsewhere, such as `.venv/bin/python`, picks one project's. A lone `.` matches anything. */
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/?bin\/|^\.$/;
const SIGNAL = /^-(\d+|(SIG)?[A-Z]{3,}\d?|(sig)?(kill|term|int|hup))$/;
/** These probe, wake or reload a process. */
const ENDS_NOTHING =
  /(^| )(-|(-s|--signal)[ =])(0|(SIG)?(CONT|USR[12]|WINCH))( |$)|^-(SIG)?HUP (postgres|sshd|dockerd|mysqld)$/;
const PGREP = [
  ...valued("euid u, uid U, group G, parent P, pgroup g, session s, terminal t, pidfile F, signal, delimiter d"),
  "newest n",
  "oldest o",
  "inverse v",
];

/** Whether a command ends every process of a common name, or all of a user's. */
export const killsBroadly: Condition = (invocation, { line }) => {
  const { program, args } = invocation;
  const inContainer = [invocation, ...parentsOf(invocation)].some((each) => isBehind(each, "remote"));
  if (inContainer || ENDS_NOTHING.test(args.join(" "))) return false;
  if (program !== "kill") return picksBroadly(invocation);
  // After a signal, `-1` stands for every process.
  if (args.slice(1).includes("-1")) return true;
  return argvOf(invocation).some((word) => {
    const listing = line.listingOf(word);
    return listing !== undefined && listsBroadly(stagesUpTo(listing));
  });
};

/** A pattern is broad if one of its alternatives is a common name and no more. */
const isBroad = (pattern: string): boolean =>
  pattern
    .replace(/\\(?=[|()])|\\[b<>]|\[(\w)\]/g, "$1")
    .split("|")
    .some((alternative) =>
      BROAD_NAME.test(
        alternative
          .replace(/\.[*+]|[()^$*?]/g, "")
          .trim()
          .replace(SYSTEM_FOLDER, ""),
      ),
    );

function picksBroadly({ program, args }: Invocation): boolean {
  const words = args.filter((arg) => !SIGNAL.test(arg));
  switch (program) {
    case "pkill":
    case "pgrep": {
      const read = readArguments(words, { options: PGREP });
      if (hasAny(read, "parent", "pgroup", "session", "terminal", "pidfile", "newest", "oldest")) return false;
      return read.operands.length > 0
        ? hasAny(read, "inverse") || read.operands.some((name) => name !== "" && isBroad(name))
        : hasAny(read, "euid", "uid", "group");
    }
    case "killall":
    case "pidof": {
      const read = readArguments(words, { options: valued("user u, signal s, older-than o, younger-than y") });
      return (
        !hasAny(read, "l", "list") &&
        (read.operands.length > 0 ? read.operands.some((name) => name !== "" && isBroad(name)) : hasAny(read, "user"))
      );
    }
    case "taskkill":
    case "taskkill.exe":
      return args.some((arg, at) => /^[/-]+im$/i.test(args[at - 1] ?? "") && isBroad(arg));
    case "lsof":
      return (
        !args.some((arg) => /^-\w*i/.test(arg)) &&
        args.some((arg, at) => /^-t?c$/.test(args[at - 1] ?? "") && isBroad(arg))
      );
    default:
      return false;
  }
}

function listsBroadly([lister, ...filters]: readonly Invocation[]): boolean {
  const patterns = filters.flatMap(patternsOf);
  if (!lister || filters.some(({ program }) => program === "head") || !patterns.every(isBroad)) return false;
  if (lister.program !== "ps") return picksBroadly(lister);
  const named = lister.args[lister.args.indexOf("-C") + 1 || -1];
  if (named !== undefined) return isBroad(named);
  return patterns.length > 0 && !lister.args.some((arg) => /^(-\w*[pgst]|--p?pid.*)$/.test(arg));
}

/** What a stage of a pipeline searches for. One that only leaves lines out narrows little. */
function patternsOf({ program, args }: Invocation): string[] {
  if (program.endsWith("awk"))
    return args.flatMap((arg) =>
      [...arg.matchAll(/(?<!![~ ]*)\/([^/]+)\/|== *"([^"]+)"/g)].map(([, regex, text]) => regex ?? text ?? ""),
    );
  if (!/grep$|^rg$/.test(program)) return [];
  const read = readArguments(args, { options: ["regexp e=", "invert-match v"] });
  return hasAny(read, "invert-match") ? [] : [(read.options.get("regexp") ?? read.operands.slice(0, 1)).join("|")];
}
