import type { CommandRule } from "./rule.ts";

/** Python's tools other than pytest. Their formats start by their signatures. */
export const PYTHON_RULES: readonly CommandRule[] = [
  {
    id: "python.test",
    programs: ["tox", "nox", "django-admin", "manage.py"],
    when: ({ program, args }) => /^[tn]ox$/.test(program) || /^(test|migrate)$/.test(args[0] ?? ""),
  },
  { id: "python.lint", programs: ["mypy", "pylint", "flake8"] },
  {
    id: "python.ruff",
    programs: ["ruff"],
    // These two print source code.
    when: ({ args }) => args[0] === "check" && !args.includes("--diff") && !args.includes("-"),
  },
  { id: "python.sphinx", programs: ["sphinx-build"] },
  {
    id: "python.pip",
    programs: ["pip"],
    when: ({ args }) => args.includes("install"),
    formats: async () => [(await import("../installs/pip.ts")).pip],
  },
];
