import type { Format } from "../core/format.ts";
import { joiningSiblings } from "../parts/siblings.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";

/** One path a line, as from `find` or `grep -l`. */
export const pathList: Format = formatOf("files.paths", [], () => [atEveryLine(joiningSiblings(() => 0))]);
