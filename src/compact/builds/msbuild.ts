import { omittingRepeatsOf } from "../parts/repeated-blocks.ts";
import { dropping, formatOf } from "../parts/steps.ts";

const DIAGNOSTIC =
  /^[^\s(][^(]{0,400}\(\d+,\d+\): (?:error|warning) [A-Z]+\d+: .{1,2000} \[\S.{0,400}proj(?:::\S+)?\]$/;
const RESTORING = /^ {2}Determining projects to restore\.\.\.$/;

/** The build behind `dotnet build` and `dotnet test`, which prints each diagnostic again in its summary. */
export const msbuild = formatOf("msbuild", [RESTORING, DIAGNOSTIC], () => [
  dropping(RESTORING),
  omittingRepeatsOf(DIAGNOSTIC),
]);
