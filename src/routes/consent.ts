import type { Consent, ConsentRequest } from "../policy/pending.ts";
import { codeOf, isAllowed, noteStoppedLine, useAllowance } from "../store/allowances.ts";
import { logError } from "../store/error-log.ts";
import { maskCredentials } from "../system/credentials.ts";
import { realFolder } from "../system/project.ts";

/** Looks for the user's allowance of a line, or else gives the code for one. A trial changes nothing. */
export function consentTo({ line, reason, evidence }: ConsentRequest, cwd: string, { isTrial = false }): Consent {
  const folder = realFolder(cwd);
  const hash = Bun.CryptoHasher.hash("sha256", JSON.stringify([folder, line, reason, evidence]), "hex");
  try {
    if (isTrial) return { isGiven: isAllowed(hash) };
    if (useAllowance(hash)) return { isGiven: true };
    noteStoppedLine({ hash, folder, line: maskCredentials(line), reason });
    return { isGiven: false, code: codeOf(hash) };
  } catch (error) {
    // The question stands, with no code.
    logError("answering a hook", error);
    return { isGiven: false };
  }
}
