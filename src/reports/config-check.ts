import { filterExamples } from "../compact/user/examples.ts";
import { applyFile } from "../config/apply.ts";
import { type Config, DEFAULT_CONFIG } from "../config/config.ts";
import type { ConfigFile } from "../config/files.ts";
import type { ExampleResult } from "../config/problems.ts";
import { describeProblem, type Problem } from "../config/problems.ts";
import { exampleFailures } from "../policy/guard/rules.ts";

export interface Findings {
  messages: string[];
  faults: number;
  examplesPassed: number;
}

/** Each runs the examples of one kind of setting, given what one file alone sets. */
const EXAMPLE_RUNNERS: readonly ((config: Config) => ExampleResult[])[] = [filterExamples, ruleExamples];

/** Validates a file and runs its examples. */
export function checkFile(file: ConfigFile): Findings {
  const { config, problems } = applyFile(DEFAULT_CONFIG, file);
  const valid = problems.every(({ level }) => level === "warning");
  const examples = valid ? EXAMPLE_RUNNERS.flatMap((run) => run(config)) : [];
  const failures = examples.flatMap(({ path, failure }): Problem[] =>
    failure === undefined ? [] : [{ level: "error", path, message: failure }],
  );
  const all = [...problems, ...failures];
  return {
    messages: all.map((problem) => describeProblem(file, problem)),
    faults: all.filter(({ level }) => level === "error").length,
    examplesPassed: examples.length - failures.length,
  };
}

function ruleExamples({ guard }: Config): ExampleResult[] {
  return guard.rules.flatMap((rule, index) => {
    const failures = exampleFailures(rule);
    const length = rule.examples.length + rule.counterExamples.length;
    return Array.from({ length }, (_, nth) => ({ path: ["guard", "rules", index], failure: failures[nth] }));
  });
}
