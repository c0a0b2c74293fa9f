import type { Call } from "../../command/call.ts";
import { effectOf } from "../../command/effects.ts";
import { readArguments } from "../../command/flags.ts";
import { isKnown, plain, TEMPORARY_PATH } from "../../command/marks.ts";
import { resolvePath } from "../../command/trace/scope.ts";
import type { CheckedCall, Denial } from "./match.ts";

export const DISK_DEVICE =
  /\/dev\/([shv]d[a-z*?[\uE000]|xvd|nvme|mmcblk|md[\d/]|dm-|mapper\/|r?disk|block\/|root\b|nbd|dasd|mtd|n?da\d|ada\d)/;
export const FORMATTER = /(mkfs(\.\w+)?|mke2fs|mkdosfs|mkntfs|mkswap|newfs(_\w+)?)/;
const DISK = new RegExp(`^${DISK_DEVICE.source}`);
const FORMATS = new RegExp(`^${FORMATTER.source}$`);
const DISKUTIL_ERASES =
  /^(quiet )?(erase(Disk|Volume)|reformat|(zero|random|partition)Disk|secureErase(?! freespace)|ap(fs)? (delete(Container|Volume|VolumeGroup)|eraseVolume)) ./i;
const ASK_THE_USER = "Work on an image file, or ask the user to run it.";

/** Denials of writing over a disk device or making a file system on one. */
export function diskDenials(call: CheckedCall): Denial[] {
  if (call.remote) return [];
  const resolve = (word: string): string => plain(resolvePath(call.cwd, word));
  const denials: Denial[] = [];
  const disk = [...call.writes, ...filesWrittenBy(call)].map(resolve).find((path) => DISK.test(path));
  if (disk) {
    const message = `This would overwrite ${isKnown(disk) ? `the disk ${disk}` : "a disk"}. ${ASK_THE_USER}`;
    denials.push({ rule: "guard.write-disk", message });
  }
  if (FORMATS.test(call.program) && !formatsImage(operandsOf(call), resolve)) {
    const message = `${call.program} erases its target, which here is a device or may be one. ${ASK_THE_USER}`;
    denials.push({ rule: "guard.mkfs", message });
  }
  if (call.program === "diskutil" && erasesDisk(call)) {
    denials.push({ rule: "guard.write-disk", message: `This would erase a disk or a volume. ${ASK_THE_USER}` });
  }
  return denials;
}

const operandsOf = ({ args }: Call): string[] => readArguments(args, { options: [] }).operands;

/** Erasing is also how a RAM disk gets its file system. */
const erasesDisk = ({ args, command }: CheckedCall): boolean =>
  DISKUTIL_ERASES.test(args.join(" ")) && !command?.words.some(({ text }) => text.includes("ram://"));

function filesWrittenBy(call: CheckedCall): string[] {
  const effect = effectOf(call);
  if (effect.kind === "copy") return [effect.target];
  return effect.kind === "overwrite" || (effect.kind === "remove" && !effect.onlyUnlinks) ? effect.paths : [];
}

/** No operand is a device, and one that is not known is at least in a known folder or ends like an image. */
function formatsImage(operands: readonly string[], resolve: (word: string) => string): boolean {
  if (operands.some((operand) => /^\/dev\/(?!shm\/)/.test(resolve(operand)))) return false;
  const isFile = (operand: string): boolean =>
    isKnown(operand) || operand.startsWith(TEMPORARY_PATH) || /^\/[^\uE000/]+\//.test(resolve(operand));
  return operands.every(isFile) || operands.some((operand) => /\.(img|raw|iso|ext[234])$/.test(operand));
}
