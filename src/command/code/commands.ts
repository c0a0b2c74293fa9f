import { type Invocation, originAt, type Span, type Surroundings } from "../line.ts";
import { UNKNOWN } from "../marks.ts";
import type { Script } from "../trace/lookahead.ts";
import { type Code, callsIn, type FunctionCall, itemsIn, type Language, literalsIn } from "./code.ts";
import { literalsReaching } from "./flow.ts";
import { codeRunBy } from "./interpreters.ts";

const STARTS_PROGRAM: Record<Language, RegExp> = {
  javascript: /^((child_process|cp|childProcess|shell|Bun)\.)?(exec|execFile|spawn|execa|execaCommand|\$)(Sync)?$/,
  python: /^(os\.(system|popen)|(subprocess|sp)\.\w+|check_call|check_output|Popen|(management\.)?call_command)$/,
  ruby: /^(system|sh)$/,
  php: /^(system|exec|shell_exec|passthru)$/,
  go: /^exec\.Command$/,
};
const REMOVES_TREE = /(^|\.)(rmtree|rm_rf?|RemoveAll|rm|rmSync|rmdirSync|removeSync|rimraf|rimrafSync)$/;
const HOME =
  /^(?:(?:str\()?(?:require\('[^']*'\))?[\w.]*\bhome(?:dir)?\(\)\)?|Dir\.home|process\.env\.HOME|[\w.]*(?:expanduser|expand_path)\(["']~\/?["']\)|(?:os\.environ|ENV)\[["']HOME["']\])$/;
/** A call may cost a search through the code. */
const MAX_CALLS = 100;

/** The commands that code in another language spells out, and its deletions of whole folders as `rm -r`. */
export function shellScriptsIn(invocation: Invocation, { folder: start, variable }: Surroundings): Script[] {
  return codeRunBy(invocation).flatMap((code) => {
    const { file, text, masked, language } = code;
    const scriptAt = (call: FunctionCall, shell: string, parameters: string[] = []): Script => ({
      code: shell,
      parameters,
      origin: file ? originAt({ file, line: 1 }, text, call.start) : undefined,
      folder: /\bchdir\b/i.test(masked) || /\bcwd\b/.test(masked.slice(call.start, call.end)) ? UNKNOWN : start,
    });
    const started = callsIn(code, STARTS_PROGRAM[language])
      .slice(0, MAX_CALLS)
      .flatMap((call) => {
        const [first, ...rest] = itemsIn(code, call);
        if (!first) return [];
        const lists = [first, ...rest.slice(0, 1)].filter(({ start }) => masked[start] === "[");
        if (lists.length === 0 && masked[first.start] !== "'") {
          const isName = /^[\w$]+$/.test(masked.slice(first.start, first.end));
          return isName
            ? literalsReaching(code, [first])
                .filter(({ value }) => value.includes(" "))
                .map(({ value }) => scriptAt(call, value))
            : [];
        }
        const inLists = lists.flatMap(({ start, end }) => itemsIn(code, { start: start + 1, end: end - 1 }));
        const items =
          lists[0] === first
            ? inLists
            : [first, ...(lists.length > 0 ? inLists : rest.filter(({ start }) => masked[start] === "'"))];
        const words = items.map((item) => stringAt(code, item));
        if (call.name.endsWith("call_command")) return scriptAt(call, 'django-admin "$@"', words);
        return words.length === 1 ? scriptAt(call, words[0] ?? "") : scriptAt(call, '"$@"', words);
      });
    const removed = callsIn(code, REMOVES_TREE)
      .slice(0, MAX_CALLS)
      .flatMap((call) => {
        const [path] = itemsIn(code, call);
        const isHome = path && HOME.test(text.slice(path.start, path.end).replaceAll('"', "'"));
        return path
          ? scriptAt(call, 'rm -r -- "$1"', [isHome ? (variable("HOME") ?? UNKNOWN) : stringAt(code, path)])
          : [];
      });
    return [...started, ...removed];
  });
}

/** The value of an expression that is a string. */
function stringAt(code: Code, span: Span): string {
  const [literal] = literalsIn(code, span);
  return literal?.start === span.start ? literal.value : UNKNOWN;
}
