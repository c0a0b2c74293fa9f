import { UserError } from "../../system/errors.ts";
import type { Capture } from "./view.ts";

export interface PaneAddress {
  socket: string;
  /** tmux's id, such as `%3`, which it never gives to another pane. */
  id: string;
}

/** One tmux pane. Every call throws once the pane is gone. */
export class Pane {
  constructor(private readonly address: PaneAddress) {}

  get terminal(): string {
    return this.query("#{pane_tty}");
  }

  /** The user is reading the scrollback, or has turned the pane's input off. */
  get isHeld(): boolean {
    return this.query("#{pane_in_mode}#{pane_input_off}") !== "00";
  }

  capture(): Capture {
    return { rows: this.tmux(["capture-pane", "-p", "-e"]), cursorRow: Number(this.query("#{cursor_y}")) };
  }

  /** Through a buffer, because send-keys parses its arguments and also types into synchronised panes. */
  type(text: string): void {
    const buffer = ["-b", `rtk-${process.pid}`];
    this.run(["load-buffer", ...buffer, "-"], text);
    this.tmux(["paste-buffer", "-d", ...buffer]);
  }

  /** Shows a message in the status line, until a key is pressed. */
  tellUser(message: string): void {
    this.tmux(["display-message", "-d", "0", message]);
  }

  private query(format: string): string {
    return this.tmux(["display-message", "-p", format]).trim();
  }

  private tmux([verb = "", ...args]: string[]): string {
    return this.run([verb, "-t", this.address.id, ...args]);
  }

  private run(args: string[], input = ""): string {
    const argv = ["tmux", "-u", "-S", this.address.socket, ...args];
    const { success, stdout, stderr } = Bun.spawnSync(argv, { stdin: Buffer.from(input), timeout: 10_000 });
    if (!success) throw new UserError(`cannot reach the agent's tmux pane: ${stderr.toString().trim()}`);
    return stdout.toString();
  }
}

/** The pane that this process was started from. */
export function ownPane(): PaneAddress {
  const [, socket] = /^(.+),\d+,-?\d+$/.exec(process.env.TMUX ?? "") ?? [];
  const id = process.env.TMUX_PANE;
  if (!socket || !id) throw new UserError("the agent does not run in tmux, so rtk cannot type into its prompt.");
  if (!Bun.which("tmux")) throw new UserError("tmux is not on the PATH.");
  return { socket, id };
}
