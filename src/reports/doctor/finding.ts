import type { Fault } from "../../../init/core/installer.ts";

/** An `error` makes `rtk doctor` fail. With a `warning` rtk works. */
export interface Finding extends Fault {
  level: "error" | "warning";
}

export const error = (fault: Fault): Finding => ({ level: "error", ...fault });

export const warning = (fault: Fault): Finding => ({ level: "warning", ...fault });

export const graded = ({ minor, ...fault }: Fault): Finding => (minor ? warning : error)(fault);
