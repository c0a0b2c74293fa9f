import { Database } from "bun:sqlite";
import { join } from "node:path";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../store/location.ts";
import { DAY_MS } from "../../store/retention.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { dataFolder } from "../../system/folders.ts";
import { closeSync, mkdirSync, openSync } from "../../system/fs.ts";

/** Version 1. Never in the temporary store: a sandboxed command can write there, and these rows start agents. */
export const inboxFolder = (): string => join(dataFolder(), "inbox-v1");
export const databasePath = (): string => join(inboxFolder(), "inbox.db");

const KEPT_MS = 14 * DAY_MS;
const SCHEMA = `
CREATE TABLE IF NOT EXISTS conversations (
  key TEXT PRIMARY KEY, agent TEXT, sessionId TEXT, folder TEXT, project TEXT, process TEXT, transcript TEXT,
  mode TEXT, narrowedBy TEXT, seenAt INTEGER, wokenFor INTEGER DEFAULT 0, rounds INTEGER DEFAULT 0, said TEXT);
CREATE TABLE IF NOT EXISTS messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, target TEXT, kind TEXT, title TEXT, text TEXT, eventId TEXT,
  at INTEGER, state TEXT DEFAULT 'waiting', taker TEXT, holder TEXT, tag TEXT, attempts INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, owner TEXT, argv TEXT, process TEXT, at INTEGER,
  stopped TEXT, outcome TEXT);
CREATE TABLE IF NOT EXISTS workers (name TEXT PRIMARY KEY, process TEXT, folder TEXT, agent TEXT);
CREATE TABLE IF NOT EXISTS wakes (at INTEGER);
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, text TEXT);`;

type Value = string | number | null | undefined;

/** The inbox's tables, within one transaction. */
export interface Tables {
  /** Runs a statement and gives its rows. */
  rows<Row>(sql: string, ...values: Value[]): Row[];
}

/** Runs `use` with the inbox to itself. What it writes is stored whole or not at all. */
export function withInbox<T>(use: (tables: Tables) => T): T {
  using database = open();
  const rows = <Row>(sql: string, ...values: Value[]): Row[] => {
    using statement = database.prepare<Row, (string | number | null)[]>(sql);
    return statement.all(...values.map((value) => value ?? null));
  };
  return database.transaction(() => use({ rows })).immediate();
}

function open(): Database {
  try {
    mkdirSync(inboxFolder(), { recursive: true, mode: OWNER_ONLY_FOLDER });
    closeSync(openSync(databasePath(), "a", OWNER_ONLY_FILE));
    const database = new Database(databasePath());
    database.run(`PRAGMA busy_timeout = 20000; ${SCHEMA}`);
    return database;
  } catch (error) {
    throw new UserError(
      `cannot use the inbox in ${inboxFolder()}: ${messageOf(error)}. An agent's sandbox may forbid it.`,
    );
  }
}

export function deleteExpired(tables: Tables): void {
  const limit = Date.now() - KEPT_MS;
  tables.rows("DELETE FROM conversations WHERE seenAt < ?", limit);
  tables.rows("DELETE FROM messages WHERE at < ?", limit);
  tables.rows("DELETE FROM jobs WHERE at < ? AND outcome IS NOT NULL", limit);
  tables.rows("DELETE FROM wakes WHERE at < ?", limit);
}

export const readNote = (tables: Tables, name: string): string | undefined =>
  tables.rows<{ text: string | null }>("SELECT text FROM notes WHERE name = ?", name)[0]?.text ?? undefined;

export function writeNote(tables: Tables, name: string, text: string | undefined): void {
  tables.rows("REPLACE INTO notes VALUES (?, ?)", name, text);
}
