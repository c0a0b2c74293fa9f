import type { Page } from "../core/page.ts";
import { type Diagnostic, groupingByMessage } from "../parts/by-message.ts";
import { at, formatOf } from "../parts/steps.ts";

const FINDING = /^(\S{1,500}?):(\d+(?::\d+)?) ((?:error |warning )?MD\d{3}\/\S+ [^[]{1,200}?)( \[.*)?$/;

export const markdownlint = formatOf("markdownlint", [FINDING], () => [at(FINDING, groupingByMessage(readFinding))]);

function readFinding(page: Page, offset: number): Diagnostic | undefined {
  const [, path, position, message, details = ""] = FINDING.exec(page.peek(offset) ?? "") ?? [];
  return position && message ? { path, position, message: message + details, size: 1 } : undefined;
}
