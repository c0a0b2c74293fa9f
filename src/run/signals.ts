import { closeSync, existsSync } from "../system/fs.ts";
import { groupOf, openPipe } from "./libc.ts";

const PASSED_ON: readonly NodeJS.Signals[] = [
  "SIGHUP",
  "SIGINT",
  "SIGQUIT",
  "SIGTERM",
  "SIGUSR1",
  "SIGUSR2",
  "SIGALRM",
];
/** A witness that has been dead this long was not ended by a signal that rtk got too. */
const STALE_WITNESS_MS = 500;

/** Calls `listener` for each signal that would end rtk, apart from those that its caller has it ignore. */
export function onSignals(ignored: readonly NodeJS.Signals[], listener: (signal: NodeJS.Signals) => void): void {
  for (const signal of PASSED_ON) if (!ignored.includes(signal)) process.on(signal, () => listener(signal));
}

/**
 * Makes each signal reach the program once. One sent to the process group, as by Ctrl-C, has reached it already; one
 * sent to rtk alone has not. The system does not say which it was, so an idle process in the group serves as a witness.
 */
export class SignalRelay {
  private witness = this.newWitness();
  private readonly waiting: NodeJS.Signals[] = [];
  private closed = false;

  async passOn(signal: NodeJS.Signals, child: Bun.Subprocess): Promise<void> {
    // A witness dies only once, so signals that come together share its answer.
    if (this.waiting.push(signal) > 1) return;
    await new Promise((resolve) => setImmediate(resolve));
    const signals = this.waiting.splice(0);
    const sentToGroup = await this.replaceWitness();
    // Without rtk the program would have led this group, and could not have left it as `timeout` does.
    const leftOurGroup = groupOf(0) === process.pid && groupOf(child.pid) !== process.pid;
    if (!sentToGroup || leftOurGroup) for (const each of signals) child.kill(each);
  }

  /** Waits for the witness, since a container's first process may never collect an orphan. */
  async close(): Promise<void> {
    this.closed = true;
    await this.replaceWitness();
  }

  /** Says whether a signal ended the old witness. */
  private async replaceWitness(): Promise<boolean> {
    const old = this.witness;
    this.witness = this.closed ? undefined : this.newWitness();
    if (!old) return false;
    closeSync(old.input);
    await old.process.exited;
    return old.process.signalCode !== null;
  }

  private newWitness(): Witness | undefined {
    const witness = startWitness();
    witness?.process.exited.then(() => {
      if (this.witness === witness)
        setTimeout(() => this.witness === witness && this.replaceWitness(), STALE_WITNESS_MS).unref();
    });
    return witness;
  }
}

interface Witness {
  process: Bun.Subprocess;
  /** Closing this ends it with status 0, unless a signal came first. */
  input: number;
}

function startWitness(): Witness | undefined {
  const pipe = openPipe();
  if (!pipe) return undefined;
  try {
    const argv = existsSync("/bin/cat") ? ["/bin/cat"] : ["/bin/sh", "-c", "read line"];
    return {
      process: Bun.spawn(argv, { stdio: [pipe.read, "ignore", "ignore"], cwd: "/", env: {} }),
      input: pipe.write,
    };
  } catch {
    // Every signal is then passed on.
    closeSync(pipe.write);
    return undefined;
  } finally {
    closeSync(pipe.read);
  }
}
