import type { Span } from "../line.ts";
import { blanked, type Code, callsIn, literalsIn } from "./code.ts";

const DEFINITIONS = [
  /\b(?:def|function\*?|func)\s+(?:self\.)?([\w$]+)/g,
  /\b(?:(?:const|let|var)\s+|exports\.)([\w$]+)\s*=\s*(?:async\s*)?(?=(?:\([^()]*\)|\w+)\s*=>\s*\{|function\b)/g,
  /^[ \t]+(?:(?:public|private|static|async) )*(?!(?:if|for|while|switch|catch|function)\b)([\w$]+)(?=\([^()]*\)[^{};\n]*\{)/gm,
];
/** The language itself calls these. */
const ENTRY_POINT = /^(main|init|constructor|initialize|__\w+)$/;
/** Their callbacks wait for a request or a test runner. */
const DEFERRED =
  /^((app|router|server|fastify|api)\.(get|post|put|patch|delete|all)|it|test|describe|(before|after)(Each|All))$/;
/** `if command == "reset"` and `if (process.argv.includes("--reset"))`, and then `if args.reset`. */
const COMPARES_ARGUMENT =
  /\b(?:el|els)?if\b[ (]*(?:[\w.$]*(?:argv|ARGV|args|cmd|command|action)[\w.[\]]*(?: ===? |\.includes?\??\()' *'|' *' in (?:sys\.)?argv|(?:args|opts|options)\.(\w+))[ )]*(?=[:{\n])/g;
/** A function that only an uncalled one calls is found in the next round. */
const ROUNDS = 3;

/** The code without what these arguments do not reach: uncalled functions, handlers, and the branches of other subcommands. */
export function reachedPart(whole: Code, args: readonly string[]): Code {
  const given = new Set(args.map(asName));
  let code = without(whole, [...callsIn(whole, DEFERRED), ...otherBranches(whole, given)]);
  for (let round = 0; round < ROUNDS; round++) code = without(code, uncalled(code, given));
  return code;
}

const asName = (word: string): string => word.replace(/^-+|=.*/gs, "").replaceAll("-", "_");

function otherBranches(code: Code, given: ReadonlySet<string>): Span[] {
  return [...code.masked.matchAll(COMPARES_ARGUMENT)].flatMap(({ 0: header, 1: option, index }) => {
    const [literal] = literalsIn(code, { start: index, end: index + header.length });
    // With no arguments, a subcommand may have a default.
    const mayBeDefault = given.size === 0 && literal && !/argv/i.test(header);
    return mayBeDefault || given.has(option ?? asName(literal?.value ?? ""))
      ? []
      : blockAfter(code, index + header.length);
  });
}

function uncalled(code: Code, given: ReadonlySet<string>): Span[] {
  const uses = new Map<string, number>();
  for (const [name] of code.masked.matchAll(/[\w$]+/g)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const hasOneCommand = code.masked.match(/^@.*\bcommand\b/gm)?.length === 1;
  return DEFINITIONS.flatMap((pattern) => [...code.masked.matchAll(pattern)]).flatMap(
    ({ 0: header, 1: name = "", index }) => {
      const before = code.masked.slice(Math.max(0, index - 300), index);
      const isCalled =
        (uses.get(name) ?? 0) > 1 ||
        given.has(name) ||
        ENTRY_POINT.test(name) ||
        // A function that is called where it is written, and the only command of a command-line program.
        (/[(,=]\s*(async\s*)?$/.test(before) && header.startsWith("function")) ||
        (hasOneCommand && /\bcommand\b.*\n(@.*\n)*$/.test(before));
      return isCalled ? [] : blockAfter(code, index + header.length);
    },
  );
}

/** The body that follows a header: by its indentation in Python and Ruby, and by its braces elsewhere. */
function blockAfter({ masked, language, closers }: Code, start: number): Span {
  if (language === "python" || language === "ruby") {
    const indent = /^[ \t]*/.exec(masked.slice(masked.lastIndexOf("\n", start - 1) + 1, start))?.[0].length ?? 0;
    const next = new RegExp(`\\n[ \\t]{0,${indent}}[^\\s)]`, "g");
    next.lastIndex = start;
    return { start, end: next.exec(masked)?.index ?? masked.length };
  }
  let at = start;
  while (at < masked.length && !"{;".includes(masked.charAt(at))) at = (closers.get(at) ?? at) + 1;
  return { start: at, end: closers.get(at) ?? at };
}

function without(code: Code, spans: readonly Span[]): Code {
  if (spans.length === 0) return code;
  let masked = "";
  for (const { start, end } of spans.toSorted((one, other) => one.start - other.start)) {
    masked += code.masked.slice(masked.length, start);
    masked += blanked(code.masked.slice(masked.length, end));
  }
  masked += code.masked.slice(masked.length);
  return { ...code, masked, literals: code.literals.filter(({ start }) => masked[start] === "'") };
}
