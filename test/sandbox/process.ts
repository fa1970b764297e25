import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import { errorCode } from '../../operator/base/errors.ts';
import { eventually } from './eventually.ts';
import type { WaitOptions } from './eventually.ts';

export interface ProcessOptions {
  /** Added to a bare environment, so that no proxy, kubeconfig or cloud credential of the user's leaks in. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Written to stdin, which is then closed. Without it, stdin stays open. */
  input?: string | Uint8Array;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

// The watchdog kills the whole process group once our end of pipe 3 closes, even if we ourselves were killed.
const UNDER_WATCHDOG = '(read -r _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';
const KEPT_CHARACTERS = 2 ** 25;

/** A program that cannot outlive us, with what it has printed. */
export class Process {
  stdout = '';
  stderr = '';
  readonly pid: number;
  readonly exited: Promise<Exit>;
  readonly child: ChildProcess;
  private readonly name: string;
  private readonly ended = new AbortController();

  constructor(program: string, args: string[], { env, cwd, input }: ProcessOptions = {}) {
    const { PATH = '', HOME, TMPDIR, GOGC } = process.env;
    this.name = path.basename(program);
    this.child = spawn('/bin/sh', ['-c', UNDER_WATCHDOG, 'sh', program, ...args], {
      cwd,
      env: { PATH, HOME, TMPDIR, GOGC, LANG: 'C.UTF-8', METADATA_SERVER_DETECTION: 'none', ...env },
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.pid = this.child.pid ?? 0;
    for (const stream of ['stdout', 'stderr'] as const) {
      this.child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        if (this[stream].length > KEPT_CHARACTERS) this[stream] = this[stream].slice(-KEPT_CHARACTERS / 2);
        this[stream] += text;
      });
    }
    // A program may exit without reading its input.
    this.child.stdin?.on('error', () => undefined);
    if (input !== undefined) this.child.stdin?.end(input);
    this.child.once('exit', () => this.child.stdio[3]?.destroy());
    this.exited = new Promise((resolve, reject) => {
      this.child.once('error', reject).once('close', (code, signal) => {
        this.ended.abort(new Error(`${this.name} exited (${code ?? signal ?? ''}):\n${this.tail()}`));
        resolve({ code, signal });
      });
    });
  }

  get isRunning(): boolean {
    return !this.ended.signal.aborted;
  }

  tail(): string {
    return `${this.stdout.slice(-3000)}${this.stderr.slice(-3000)}`;
  }

  /** Waits for `check`. If the program exits or time runs out first, it is stopped and its output is in the error. */
  async until<T>(check: () => T | Promise<T>, options: WaitOptions = {}): Promise<Exclude<T, false>> {
    try {
      return await eventually(check, { what: this.name, timeoutMs: 120_000, ...options, signal: this.ended.signal });
    } catch (error) {
      if (!this.isRunning) throw error;
      await this.stop();
      throw new Error(`${String(error)}\n${this.tail()}`, { cause: error });
    }
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<Exit> {
    this.signal(signal);
    const escalation = setTimeout(() => this.signal('SIGKILL'), 30_000);
    return this.exited.finally(() => clearTimeout(escalation));
  }
}

export interface RunResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export type RunOptions = ProcessOptions & { timeoutMs?: number };

/** Runs a program to its end, whatever its exit code. */
export async function attempt(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const running = new Process(program, args, { ...options, input: options.input ?? '' });
  const deadline = setTimeout(() => running.signal('SIGKILL'), options.timeoutMs ?? 180_000);
  const { code } = await running.exited.finally(() => clearTimeout(deadline));
  return { code, stdout: running.stdout, stderr: running.stderr };
}

/** Runs a program that must succeed, and returns its stdout. */
export async function run(program: string, args: string[], options?: RunOptions): Promise<string> {
  const { code, stdout, stderr } = await attempt(program, args, options);
  if (code === 0) return stdout;
  throw new Error(`${path.basename(program)} ${args.join(' ')} failed (${code ?? 'killed'}): ${stderr || stdout}`);
}

/** Node prints its warnings among our JSON logs, and each version has new ones. */
export function refuseNodeWarnings(stderr: string): void {
  const warning = /^\(node:\d+\) .*/m.exec(stderr)?.[0];
  if (warning !== undefined) throw new Error(`The command under test printed ${warning}`);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
