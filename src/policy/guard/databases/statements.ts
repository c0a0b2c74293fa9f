import { readCode } from "../../../command/code/code.ts";
import { argvOf, programsIn } from "../../../command/launchers.ts";
import { type FilePlace, type Invocation, type OpenedFile, originAt } from "../../../command/line.ts";
import { plain } from "../../../command/marks.ts";
import type { Spoken } from "../../../config/guard.ts";
import { bareCode } from "./bare-code.ts";
import { CLIENTS, type Client, readClientArguments } from "./clients.ts";
import { codeStatements } from "./code-statements.ts";
import { type Database, databaseAt, UNKNOWN_DATABASE } from "./database.ts";
import { type SqlStatement, sqlStatements } from "./sql.ts";

/** What rules match: without comments, and with empty strings. */
export interface Statement extends Pick<SqlStatement, "text" | "named"> {
  speaks: Spoken;
  /** Any of these may get it. Empty if a framework's settings tell. */
  databases: readonly Database[];
  /** Where it stands, if in a file. `opened` has the files that may have reached it through a pipe or a substitution. */
  originAmong(opened: Iterable<OpenedFile>): FilePlace | undefined;
}

type Given = Pick<OpenedFile, "text"> & Partial<OpenedFile>;

/** A client's own commands that run a file, and that change the database. */
const INCLUDE = /^(?:\\i(?:r|nclude(?:_relative)?)?|\\\.|\.read|source) +["']?([^\s"';]+)/i;
const CONNECT = /^(?:\\c(?:onnect)?|use) +["'`]?([^\s"'`;]+)/i;
const MAX_INCLUDES = 50;

const found = new WeakMap<Invocation, Statement[]>();

/** The statements that a database client or code in another language is about to send. */
export function statementsOf(invocation: Invocation): Statement[] {
  const statements = found.get(invocation) ?? [...clientStatements(invocation), ...codeStatements(invocation)];
  found.set(invocation, statements);
  return statements;
}

/** For a user's rule about a program that is not known here, which is taken to speak SQL. */
export const assumedStatements = (invocation: Invocation): Statement[] =>
  [...invocation.args.map((arg) => arg.replace(/^--[\w-]+=/, "")), invocation.input].flatMap((text) =>
    sqlIn({ text: plain(text) }, { speaks: "sql", options: [] }, [UNKNOWN_DATABASE], () => []),
  );

function clientStatements(invocation: Invocation): Statement[] {
  const { words, surroundings, input } = invocation;
  const program = programsIn(invocation).findLast(({ name }) => CLIENTS.has(name));
  const client = CLIENTS.get(program?.name ?? "");
  const args = program ? words.slice(program.index + 1) : argvOf(invocation);
  if (!client || client.subcommand?.test(plain(args.join(" "))) === false) return [];
  const read = readClientArguments(client, args);
  const open = (word: string): OpenedFile[] => surroundings?.open(word) ?? [];
  const database = client.database?.(read, (name) => surroundings?.variable(name));
  const databases = database ? [database] : [];
  const inline = [...(read.options.get("code") ?? []), ...(client.takesOperands ? read.operands : []), input];
  const scripts = client.speaks === "mongodb" ? read.operands.filter((word) => word.endsWith(".js")) : [];
  const given: Given[] = [
    ...inline.map((text) => ({ text: plain(text) })),
    ...[...(read.options.get("file") ?? []), ...scripts].flatMap(open),
  ];
  switch (client.speaks) {
    case "sql":
      return given.flatMap((each) => sqlIn(each, client, databases, open));
    case "mongodb":
      return given.flatMap((each) => {
        const switches = [...each.text.matchAll(/(?:getSiblingDB\(|\buse[ (])(?:["']([\w-]+)|(?<= )([\w-]+))?/g)];
        const reached =
          switches.length > 0 ? switches.map(([, quoted, bare]) => databaseAt(quoted ?? bare)) : databases;
        const statements = bareCode(readCode(each.text, "javascript", each.path));
        return statements.map((statement) => toStatement(statement, "mongodb", each, reached));
      });
    case "redis": {
      const text = plain(read.operands.join(" ").replaceAll("\n", " ") || input);
      const lines = [...text.matchAll(/\S.*/g)].map(({ 0: line, index }) => ({
        text: line.trim(),
        named: line,
        offset: index,
      }));
      return lines.map((line) => toStatement(line, "redis", { text }, databases));
    }
  }
}

function sqlIn(
  first: Given,
  client: Client,
  initial: readonly Database[],
  open: (word: string) => OpenedFile[],
): Statement[] {
  let databases = initial;
  let includes = 0;
  const walk = (given: Given): Statement[] =>
    sqlStatements(given.text, client.dialect ?? "standard").flatMap((statement) => {
      const line = given.text.slice(statement.offset, statement.offset + 500);
      const [included, connected] = [INCLUDE, CONNECT].map((pattern) => pattern.exec(line)?.[1]);
      if (connected) databases = initial.map((before) => databaseAt(connected, "host" in before ? before.host : ""));
      if (!included) return statement.text === "" ? [] : toStatement(statement, "sql", given, databases);
      const beside = /^\\(ir|include_rel)/.test(line) && given.path ? `${given.path}/../` : "";
      return ++includes > MAX_INCLUDES ? [] : open(beside + included).flatMap(walk);
    });
  return walk(first);
}

function toStatement(
  { text, named, offset }: SqlStatement,
  speaks: Spoken,
  given: Given,
  databases: readonly Database[],
): Statement {
  const originAmong = (opened: Iterable<OpenedFile>): FilePlace | undefined => {
    for (const { path, text: content } of given.path ? [{ ...given, path: given.path }] : opened) {
      const start = given.text.indexOf(content.trimEnd());
      const isInside = start !== -1 && offset >= start && offset < start + content.trimEnd().length;
      if (isInside) return originAt({ file: path, line: 1 }, content, offset - start);
    }
    return undefined;
  };
  return { text, named, speaks, databases, originAmong };
}
