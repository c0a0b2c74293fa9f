import type { Call } from "../../command/call.ts";
import { readArguments } from "../../command/flags.ts";
import { sqlStatements } from "./sql.ts";

const letters = (names: string): string[] => [...names].map((letter) => `${letter} ${letter}=`);

const PSQL = ["command c=", ...letters("dfvLoFPRThpU")];
const MYSQL = ["execute e=", "init-command=", "password p?", ...letters("DhPSu")];
const REDIS = [
  ...letters("hpsaurintdDX"),
  ..."user pass sni cacert cacertdir cert key cluster pattern eval rdb".split(" ").map((name) => `${name}=`),
];

const JAVASCRIPT_TEXT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(["'`])(?:\\[\s\S]|(?!\1)[^\\])*(?:\1|$)(\s*:)?/g;

/**
 * The statements that a database client gets from its arguments and its input, with no comments and with empty
 * strings. A program that is not known here is taken to speak SQL.
 */
export function statementsOf({ program, args }: Call, input: string): string[] {
  const given = (options: readonly string[], ...names: string[]): string[] => {
    const read = readArguments(args, { options });
    return [...names.flatMap((name) => read.options.get(name) ?? []), input];
  };
  const everything = [...args.map((arg) => arg.replace(/^--[\w-]+=/, "")), input];
  switch (program) {
    case "psql":
      return given(PSQL, "command").flatMap((code) => sqlStatements(code, "standard"));
    case "mysql":
    case "mariadb":
    case "mycli":
      return given(MYSQL, "execute", "init-command").flatMap((code) => sqlStatements(code, "mysql"));
    case "mongosh":
    case "mongo":
      return everything.map(bareJavaScript);
    case "redis-cli":
    case "valkey-cli": {
      const { operands } = readArguments(args, { options: REDIS, inOrder: true });
      return operands.length > 0 ? [operands.join(" ")] : input.split("\n").map((line) => line.trim());
    }
    default:
      return everything.flatMap((code) => sqlStatements(code, "standard"));
  }
}

/** Without white space too. A quoted key stays, as a bare word. */
const bareJavaScript = (code: string): string =>
  code
    .replace(JAVASCRIPT_TEXT, (text, quote?: string, colon?: string) => {
      if (colon) return text.replace(/[^\w:]/g, "");
      return quote ? "''" : "";
    })
    .replace(/\s+/g, "");
