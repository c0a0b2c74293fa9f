import type { SetUpFault } from "../../../init/core/installer.ts";

/** An `error` makes `rtk doctor` fail. With a `warning` rtk works. */
export interface Finding extends SetUpFault {
  level: "error" | "warning";
}

export const error = (fault: SetUpFault): Finding => ({ level: "error", ...fault });

export const warning = (fault: SetUpFault): Finding => ({ level: "warning", ...fault });

export const toFinding = ({ minor, ...fault }: SetUpFault): Finding => (minor ? warning : error)(fault);
