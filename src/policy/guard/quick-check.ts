// Looks at a line's text alone. This is all of the guard that most lines ever load.

export const DISK_DEVICE =
  /\/dev\/([shv]d[a-z*?[\uE000]|xvd|nvme|mmcblk|md[\d/]|dm-|mapper\/|r?disk|block\/|root\b|nbd|dasd|mtd|n?da\d|ada\d)/;
export const FORMATTER = /(mkfs(\.\w+)?|mke2fs|mkdosfs|mkntfs|mkswap|newfs(_\w+)?)/;

/** A variable may hold any of the rest. */
const MAY_CONCERN_BUILT_INS = new RegExp(
  `\\b(g?rm|unlink|shred|g?find|rsync|diskutil|hard|clean|restore|checkout|dev(?!/null)|${FORMATTER.source})\\b|\\$`,
);
const DESTRUCTIVE = new RegExp(
  `\\b(rm\\s|diskutil\\s|${FORMATTER.source}\\b)|\\s(--?delete|--hard)\\b|\\bgit (clean|restore|checkout)\\b|${DISK_DEVICE.source}`,
);

export const withoutQuoting = (line: string): string => line.replace(/\\\n|["'\\]/g, "");

/** False only if no built-in rule could deny the line. */
export const mayConcernBuiltIns = (line: string, cwd: string): boolean =>
  cwd.startsWith("/dev") || MAY_CONCERN_BUILT_INS.test(withoutQuoting(line));

/** For a line that cannot be inspected: whether its text names something destructive anywhere. */
export const namesDestruction = (line: string): boolean => DESTRUCTIVE.test(withoutQuoting(line));
