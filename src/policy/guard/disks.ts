import type { Call } from "../../command/call.ts";
import { isKnown, plain } from "../../command/marks.ts";
import { resolvePath } from "../../command/trace/scope.ts";
import type { Judged, Objection } from "./objection.ts";
import { DISK_DEVICE, FORMATTER } from "./suspects.ts";

const DISK = new RegExp(`^${DISK_DEVICE.source}`);
const FORMATS = new RegExp(`^${FORMATTER.source}$`);
const ASK_THE_USER = "Work on an image file, or ask the user to run it.";

/** Objections to writing over a disk device or making a file system on one. */
export function diskObjections(call: Judged): Objection[] {
  if (call.remote) return [];
  const resolve = (word: string): string => plain(resolvePath(call.cwd, word));
  const objections: Objection[] = [];
  const disk = [...call.writes, ...filesWrittenBy(call)].map(resolve).find((path) => DISK.test(path));
  if (disk) {
    const message = `This would overwrite ${isKnown(disk) ? `the disk ${disk}` : "a disk"}. ${ASK_THE_USER}`;
    objections.push({ rule: "guard.write-disk", message });
  }
  if (FORMATS.test(call.program) && !formatsImage(operandsOf(call), resolve)) {
    const message = `${call.program} erases its target, which here is a device or may be one. ${ASK_THE_USER}`;
    objections.push({ rule: "guard.mkfs", message });
  }
  return objections;
}

const operandsOf = ({ args }: Call): string[] => args.filter((arg) => !arg.startsWith("-"));

function filesWrittenBy(call: Call): string[] {
  const has = (option: RegExp): boolean => call.args.some((arg) => option.test(arg));
  switch (call.program) {
    case "dd":
      return call.args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3));
    case "cp":
      return operandsOf(call).slice(-1);
    case "tee":
    case "shred":
    case "blkdiscard":
      return operandsOf(call);
    case "wipefs":
      return has(/^(-[a-z]*[ao]|--all|--offset)/) && !has(/^(-[a-z]*n|--no-act)/) ? operandsOf(call) : [];
    case "sgdisk":
      return has(/^(-[zZo]|--zap|--clear)/) ? operandsOf(call) : [];
    default:
      return [];
  }
}

/** No operand is a device, and one that is not known at least ends like an image. */
function formatsImage(operands: readonly string[], resolve: (word: string) => string): boolean {
  if (operands.some((operand) => /^\/dev\/(?!shm\/)/.test(resolve(operand)))) return false;
  return operands.every(isKnown) || operands.some((operand) => /\.(img|raw|iso|ext[234])$/.test(operand));
}
