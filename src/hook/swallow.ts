import type { Activity } from "../store/error-log.ts";
import { TRIAL_VARIABLE } from "../store/stamps.ts";

/** A handler for `catch` that logs the error. The log needs node:fs, so it loads only once there is one. */
export const swallow =
  (activity: Activity, subject?: string) =>
  async (error: unknown): Promise<undefined> => {
    if (!process.env[TRIAL_VARIABLE]) (await import("../store/error-log.ts")).logError(activity, error, subject);
    return undefined;
  };
