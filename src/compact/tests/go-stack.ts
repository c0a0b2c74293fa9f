import { foldingLibraryFrames } from "../parts/frames.ts";
import { formatOf } from "../parts/steps.ts";

const FUNCTION = /^(?:created by \S|[^\s(]+\(.*\)$)/;
const PLACE = /^\t\S.{0,400}\.(?:go|s):\d+(?: \+0x[0-9a-f]+)?$/;
/** Other standard packages stay: in a deadlock, they tell what each goroutine waits for. */
const HARNESS = /^(?:created by )?(?:testing\.|runtime[./]|reflect\.|panic\()/;

/** The goroutine stacks of a panic or a timeout. */
export const goStack = formatOf("go-stack", [/^goroutine \d+ \[[^\]]{1,80}\]:$/], () => [
  foldingLibraryFrames({ frame: FUNCTION, place: PLACE, isLibrary: (line) => HARNESS.test(line) }),
]);
