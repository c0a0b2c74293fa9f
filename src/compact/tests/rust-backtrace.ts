import { foldingLibraryFrames } from "../parts/frames.ts";
import { dropping, formatOf } from "../parts/steps.ts";

/** The frames of `RUST_BACKTRACE=full` start with an address. They were asked for, and stay. */
const FUNCTION = /^ {1,3}\d{1,3}: \S/;
const PLACE = /^ {13}at \S/;
const LIBRARY_PLACE = /^ {13}at \/rustc\/|\/\.cargo\/registry\/|\/lib\/rustlib\//;

/** A frame's place, or a hint on how to see more of them. */
export const RUST_FRAMES = {
  caller: FUNCTION,
  frame: /^ {13}at \S.{0,1000}:\d+:\d+$|^note: .{0,40}run with `RUST_BACKTRACE=/,
  library: new RegExp(`^note: |${LIBRARY_PLACE.source}`),
};

/** The backtrace of a panic. Its first line already says where the panic began. */
export const rustBacktrace = formatOf("rust-backtrace", [/^[Ss]tack backtrace:$|^ {13}at \/rustc\//], () => [
  foldingLibraryFrames({
    frame: FUNCTION,
    place: PLACE,
    isLibrary: (_, page) => LIBRARY_PLACE.test(page.peek(1) ?? ""),
  }),
  dropping(/^note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace\.$/),
]);
