// What the arguments of a git command say about its output, for both the rules and the formats.

export const GENERATED_FILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum)$|\.(?:lock|min\.js|min\.css|js\.map|css\.map|pb\.go)$|_pb2\.py$/;

/** The caller is after certain changed lines, wherever they are. */
export const searchesChanges = (args: readonly string[]): boolean => args.some((arg) => /^-[SGL]/.test(arg));

/** The last object that `git show` is given by its hash alone. */
export const hashShownBy = ([name, ...args]: readonly string[]): string | undefined =>
  name === "show" ? args.findLast((arg) => /^[\da-f]{4,64}$/i.test(arg))?.toLowerCase() : undefined;
