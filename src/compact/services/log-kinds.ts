import { soundsLikeTrouble } from "../core/trouble.ts";

/** Log entries that differ only in numbers, ids and free-form words. */
export interface Kind {
  isError: boolean;
  /** Its lines hold only numbers, which are then what the reader is after. */
  isData: boolean;
  /** Entries read so far. */
  seen: number;
  /** Its latest lines on earlier pages, which show what its numbers usually are. */
  recent: readonly string[];
}

export const newKind = (isError: boolean, isData = false): Kind => ({ isError, isData, seen: 0, recent: [] });

/** A UUID, or the rest of a word from its first digit on, with any hex letters before that. `s3.port` keeps its key. */
export const VARIABLE =
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:\b[a-f]{1,12})?\d(?:[^\W_]|[_.:](?![A-Za-z]))*/g;
/** Numbers that name something rather than measure it: a replica, a glog or pino level, a status, a count of failures. */
const MEANINGFUL =
  /^[\w.-]{1,64} +\||^[EF](?=\d{4} )|(?:[sS]tatus|[cC]ode|level|signal|[eE]rr(?:ors?)?|fail(?:ed|ures?)?|\brc)"?[=: ]{1,2}\d{1,3}\b|(?:(?:GET|POST|PUT|PATCH|DELETE|HEAD) \S{1,2000}|HTTP\/[\d.]{1,3}"?) (?:- |-> )?[1-5]\d\d\b/g;
const ERROR_MARK =
  /(?:^|\t)[EF](?:\t|$)|(?:[sS]tatus\w*"?[=: ]+| )5\d\d(?:\t|$)|level"?[=: ]+[56]0|(?:[eE]rr(?:ors?)?|fail(?:ed|ures?)?)"?[=: ]+[1-9]/;
const SEPARATOR = /([\s,"=/]+)/;
/** A place in a line holds free-form words, such as user names, once this many have stood there with all else equal. */
const VARIANTS_OF_FREE_FORM = 12;
/** Up to this many kinds can be shown one by one, so that lines which name different things stay. */
const MOST_KINDS_BY_NAME = 200;
const MOST_WORDS_TO_COMPARE = 80;
/** Bounds the memory that one stream can tie up. Past it, new kinds of line simply stay. */
const MOST_CHARACTERS_REMEMBERED = 4 << 20;
const COST_OF_A_KEY = 100;

/** Sorts one stream's entries into kinds. */
export class LogKinds {
  private readonly kinds = new Map<string, Kind>();
  private readonly variants = new Map<string, number>();
  private room = MOST_CHARACTERS_REMEMBERED;

  /** `body` is what is indented under the first line, such as a stack. It must be the same to the letter. */
  of(line: string, body: string, mayWiden: boolean): Kind {
    const marks = line.match(MEANINGFUL)?.map(withoutPath).join("\t") ?? "";
    const template = line.replace(VARIABLE, "0");
    const rest = `\n${marks}\n${body}`;
    const known = this.kinds.get(template + rest);
    if (known) return known;
    const isError = soundsLikeTrouble(line) || ERROR_MARK.test(marks);
    const crowded = mayWiden && this.kinds.size >= MOST_KINDS_BY_NAME && !isWarning(line);
    const comparable = crowded && !isError && body === "" && template.length < 1000;
    const kind = comparable ? this.widest(template.split(SEPARATOR), rest) : undefined;
    return this.remember(template + rest, kind ?? newKind(isError, !/[A-Za-z]/.test(template)));
  }

  /** The kind that these words share with others if some are free-form; undefined if none is. */
  private widest(parts: readonly string[], rest: string): Kind | undefined {
    if (parts.length > 2 * MOST_WORDS_TO_COMPARE) return undefined;
    // A line must keep more words than it gives up, or unrelated short lines would be one kind.
    const fixed = parts.filter((part) => /[A-Za-z]{2}/.test(part)).length - 1;
    if (fixed <= parts.filter((part) => part === "\0").length + 1) return undefined;
    const text = parts.join("") + rest;
    let end = 0;
    for (const [index, word] of parts.entries()) {
      const start = end;
      end += word.length;
      if (!/[A-Za-z]/.test(word)) continue;
      const key = `${text.slice(0, start)}\0${text.slice(end)}`;
      const known = this.kinds.get(key);
      if (known) return known;
      const count = (this.variants.get(key) ?? 0) + 1;
      if (count >= VARIANTS_OF_FREE_FORM) {
        return this.remember(key, this.widest(parts.with(index, "\0"), rest) ?? newKind(false));
      }
      if (count > 1 || this.reserve(key)) this.variants.set(key, count);
    }
    return undefined;
  }

  private remember(key: string, kind: Kind): Kind {
    if (this.reserve(key)) this.kinds.set(key, kind);
    return kind;
  }

  private reserve(key: string): boolean {
    this.room -= key.length + COST_OF_A_KEY;
    return this.room > 0;
  }
}

export const isWarning = (line: string): boolean => /warn|deprecat/i.test(line);

const withoutPath = (mark: string): string => (/^[A-Z]{3}/.test(mark) ? mark.slice(-4) : mark);
