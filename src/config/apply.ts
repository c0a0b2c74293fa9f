import { parse, TomlError } from "smol-toml";
import english from "zod/v4/locales/en.js";
import { type Config, DEFAULT_CONFIG } from "./config.ts";
import type { ConfigFile } from "./files.ts";
import { describeProblem, isTable, type KeyPath, type Problem, valueAt } from "./problems.ts";
import * as schemas from "./schemas.ts";
import { isSetting, keyInFile, type Owner, type Setting, snakeCase, type Table } from "./setting.ts";
import { SETTINGS } from "./settings.ts";

type Values = Record<string, unknown>;

/** The defaults with each file laid over them in turn. */
export function configFrom(files: readonly ConfigFile[]): Config {
  return files.reduce((base: Config, file) => {
    const { config, problems } = applyFile(base, file);
    const fault = problems.find(({ level }) => level === "error");
    return { ...config, fault: base.fault ?? (fault && describeProblem(file, fault)) };
  }, DEFAULT_CONFIG);
}

/** Lays a file over a config, leaving out the values that have a fault. */
export function applyFile(base: Config, { text, owner }: ConfigFile): { config: Config; problems: Problem[] } {
  try {
    const layer = new Layer(parse(text), owner);
    return { config: layer.over(base), problems: layer.problems };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [message = ""] = error.message.split("\n");
    return { config: base, problems: [{ level: "error", path: [], line: error.line, message }] };
  }
}

/** One file's values. Each is taken out of the document as it is used, so what remains is unknown. */
class Layer {
  readonly problems: Problem[] = [];

  constructor(
    private readonly document: Values,
    private readonly owner: Owner,
  ) {}

  over(base: Config): Config {
    const version = this.take(["schema_version"]) ?? 1;
    if (version !== 1) this.report("error", ["schema_version"], "this rtk reads version 1");
    // The Rust rtk writes these two lists into the table that holds filters here.
    for (const key of ["ignore_dirs", "ignore_files"]) {
      if (this.take(["filters", key])) this.reportUnknown(["filters", key]);
    }
    const config = this.applyTable(SETTINGS, base, []) as Config;
    this.reportLeftOver(this.document, SETTINGS, []);
    return config;
  }

  /** An unknown table at the top is named with each of its keys. */
  private reportLeftOver(values: Values, known: Table, parent: KeyPath): void {
    for (const [key, value] of Object.entries(values)) {
      const entry = known[key];
      const table = entry && !isSetting(entry) ? entry : undefined;
      if (isTable(value) && (table || parent.length === 0)) this.reportLeftOver(value, table ?? {}, [...parent, key]);
      else this.reportUnknown([...parent, key]);
    }
  }

  private applyTable(table: Table, base: Values, parent: KeyPath): Values {
    const values = Object.entries(table).map(([name, entry]) => {
      const path = [...parent, keyInFile(name, entry)];
      if (!isSetting(entry)) return [name, this.applyTable(entry, base[name] as Values, path)];
      const paths = entry.alias ? [entry.alias.split("."), path] : [path];
      return [name, paths.reduce((value, at) => this.laidOver(value, entry, at), base[name])];
    });
    return Object.fromEntries(values);
  }

  private laidOver(earlier: unknown, entry: Setting, path: KeyPath): unknown {
    const faults = this.problems.length;
    const later = this.read(entry, path);
    if (!entry.replacesDefault || !Array.isArray(earlier) || !Array.isArray(later)) return combine(earlier, later);
    const replaces =
      this.owner === "user" && this.problems.length === faults && earlier === valueAt(DEFAULT_CONFIG, path);
    return [...new Set([...(replaces ? [] : earlier), ...later])];
  }

  private read(entry: Setting, path: KeyPath): unknown {
    const given = this.take(path);
    if (given === undefined) return undefined;
    if (this.owner === "project" && !entry.inProject) {
      this.report("warning", path, "ignored: only your own config may set this, not a project's");
      return undefined;
    }
    const schema = entry.schema(schemas, this.owner);
    const result = schema.safeParse(given, { error: english().localeError });
    for (const issue of result.error?.issues ?? []) this.report("error", [...path, ...issue.path], issue.message);
    this.reportDropped(given, result.data, path);
    if (result.success || !entry.itemwise || !Array.isArray(given)) return result.data;
    return given.flatMap((item) => schema.safeParse([item]).data ?? []);
  }

  /** A schema drops the keys that it does not know. */
  private reportDropped(given: unknown, kept: unknown, path: KeyPath): void {
    if (!(isTable(given) && isTable(kept)) && !(Array.isArray(given) && Array.isArray(kept))) return;
    for (const [key, value] of Object.entries(given)) {
      if (key in kept) this.reportDropped(value, valueAt(kept, [key]), [...path, key]);
      else if (!Object.keys(kept).map(snakeCase).includes(key)) this.reportUnknown([...path, key]);
    }
  }

  private take(path: KeyPath): unknown {
    const value = valueAt(this.document, path);
    if (value !== undefined) delete (valueAt(this.document, path.slice(0, -1)) as Values)[String(path.at(-1))];
    return value;
  }

  private reportUnknown(path: KeyPath): void {
    this.report("warning", path, "unknown key, ignored");
  }

  private report(level: Problem["level"], path: KeyPath, message: string): void {
    this.problems.push({ level, path, message });
  }
}

/** Lists add up. Named entries do too, and the later file's come first, so that they win. */
function combine(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (isTable(earlier) && isTable(later)) return { ...later, ...earlier, ...later };
  return later ?? earlier;
}
