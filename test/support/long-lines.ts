/** Lines that are only ever sent to the hook: a start, a part that repeats, and an end. */
export const LONG_LINES = {
  commands: ["", "git status; ", ""],
  "a pipeline": ["make", " | cat", ""],
  arguments: ["git add", " a", ""],
  "arguments behind rtk": ["rtk make", " a", " | cat"],
  substitutions: ["echo ", "$(a)", ""],
  heredocs: ["", "cat <<E ", ""],
  logs: ["", "make >a; tail a; ", ""],
  folders: ["", "cd a; ", "make"],
  deletions: ["", "rm a; ", "make"],
  "parent folders": ["rm ", "../", "gone"],
  launchers: ["", "npx ", "jest"],
  "rtk before rtk": ["", "rtk ", "make"],
  "xargs before xargs": ["", "xargs ", "make"],
  "shell code in shell code": ["", "watch ", "make"],
  resets: ["", "rails db:reset; ", ""],
  "leased pushes": ["", "git push --force-with-lease; ", ""],
  statements: ["psql -c '", "DROP TABLE t;", "'"],
  versions: ["npx ", "a@", "/b"],
};

export const longLine = ([start, part, end], length) => start + part.repeat(Math.floor(length / part.length)) + end;
