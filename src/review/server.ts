import { codeOf, messageOf, UserError } from "../system/errors.ts";
import { PAGE_FILES } from "./page-files.ts";

const LOOPBACK = "127.0.0.1";
const MAX_REQUEST_BYTES = 16 << 20;

/** The diff view colours with inline styles and highlights with WebAssembly. An editor's panel shows the page in a frame. */
const PAGE_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'";
/** For all else, should someone open it in a tab of its own. */
const DATA_POLICY = "default-src 'none'; sandbox";

/** Answers a request that has been let in, by the part of its path after the secret. */
export type Responder = (name: string, request: Request) => Promise<Response | undefined>;

export interface ReviewAddresses {
  page: string;
  /** Leads to the page once. A browser's arguments are visible to other users, so it is given this and not the secret. */
  ticket: string;
}

/** Serves the page on the first of `ports` that is free, until the process ends. */
export function serve(ports: readonly number[], respond: Responder): ReviewAddresses {
  const secret = newSecret();
  let ticket: string | undefined = newSecret();

  const answer = async (request: Request, port: number): Promise<Response> => {
    if (!isOwn(request, port)) return refusal(403, "This server answers only its own page.");
    const [, key = "", ...rest] = new URL(request.url).pathname.split("/");
    const name = rest.join("/");
    const isTicket = ticket !== undefined && isEqual(key, ticket);
    if (isTicket) ticket = undefined;
    else if (!isEqual(key, secret))
      return refusal(403, "Open the address that `rtk review` printed. Each run has a new one.");
    if (isTicket || rest.length === 0) return new Response(null, { status: 302, headers: { Location: `/${secret}/` } });
    try {
      return PAGE_FILES.get(name)?.() ?? (await respond(name, request)) ?? refusal(404, "There is no such address.");
    } catch (error) {
      return refusal(error instanceof UserError ? 400 : 500, messageOf(error));
    }
  };

  const { origin } = listen(ports, async (request, { port = 0 }) => withProtections(await answer(request, port)));
  return { page: `${origin}/${secret}/`, ticket: `${origin}/${ticket}` };
}

function listen(
  [port, ...others]: readonly number[],
  fetch: (request: Request, server: Bun.Server<undefined>) => Promise<Response>,
): URL {
  try {
    // No idle limit, since taking back a great many files can take minutes.
    return Bun.serve({
      hostname: LOOPBACK,
      port,
      fetch,
      development: false,
      reusePort: false,
      idleTimeout: 0,
      maxRequestBodySize: MAX_REQUEST_BYTES,
    }).url;
  } catch (error) {
    if (others.length > 0) return listen(others, fetch);
    throw new UserError(
      codeOf(error) === "EADDRINUSE" ? `port ${port} is in use` : `cannot listen on port ${port}: ${messageOf(error)}`,
    );
  }
}

/** Another Host is a foreign name that was pointed at this machine, and another Origin is a foreign page. */
function isOwn({ headers }: Request, port: number): boolean {
  const [host, origin] = [headers.get("Host"), headers.get("Origin")];
  return (
    [LOOPBACK, "localhost"].some((name) => host === `${name}:${port}`) &&
    (origin === null || origin === `http://${host}`)
  );
}

function withProtections(response: Response): Response {
  const { headers } = response;
  headers.set(
    "Content-Security-Policy",
    headers.get("Content-Type")?.startsWith("text/html") ? PAGE_POLICY : DATA_POLICY,
  );
  headers.set("X-Content-Type-Options", "nosniff");
  headers.set("Referrer-Policy", "same-origin");
  if (!headers.has("Cache-Control")) headers.set("Cache-Control", "no-store");
  return response;
}

const refusal = (status: number, reason: string): Response =>
  new Response(reason, { status, headers: { "Content-Type": "text/plain; charset=utf-8" } });

const newSecret = (): string => Buffer.from(crypto.getRandomValues(new Uint8Array(16))).toString("hex");

/** In a time that does not tell how much of a guess was right. */
const isEqual = (guess: string, secret: string): boolean =>
  guess.length === secret.length &&
  process.getBuiltinModule("node:crypto").timingSafeEqual(Buffer.from(guess), Buffer.from(secret));
