import type { RE2JS } from 're2js';
import { NEWLINE } from './line-splitter.ts';
import { FOLD_CASE, Op, programOf } from './program.ts';
import type { Instruction } from './program.ts';

/** A state is the offset of its row in the table, which has an entry for each byte. No row is at these two. */
const UNKNOWN = -1;
const MAY_MATCH = -2;
const ROW = 256;
const LINE_START = 0;
const LANES = 4;
const MAX_STATES = 1024;
/** How many instructions may be visited to build the table. Patterns that need more are left to RE2. */
const MAX_STEPS = 2_000_000;
/** The flags of an instruction that asserts the start of the line or of the text, which are the same here. */
const AT_START = 0b101;

/** An instruction, with the number of the first one of its pattern: all patterns' are in one list. */
interface Step {
  instruction: Instruction;
  base: number;
}

/** A run of whole lines, and how far the automaton has read it. */
interface Lane {
  at: number;
  end: number;
  state: number;
  found: number[];
}

function isOpen({ at, end }: Lane): boolean {
  return at < end;
}

function lanesOf(block: Buffer): Lane[] {
  let end = 0;
  return Array.from({ length: LANES }, (_, index) => {
    const at = end;
    end = block.indexOf(NEWLINE, Math.floor((block.length * (index + 1)) / LANES)) + 1 || block.length;
    return { at, end, state: LINE_START, found: [] };
  });
}

/**
 * Finds the lines that some patterns may match, with one table look-up a byte, for patterns that have no literal to
 * search for. It is a deterministic automaton whose states are built when first reached. To stay small, it accepts more
 * than the patterns do: it takes `$` and `\b` to hold anywhere, and does not decode UTF-8. RE2 has the last word.
 */
export class LineAutomaton {
  private readonly steps: Step[] = [];
  private readonly starts: number[] = [];
  /** For each state, the instructions that wait for a character. */
  private readonly waiting: number[][] = [];
  private readonly states = new Map<string, number>();
  private table = new Int32Array(8 * ROW).fill(UNKNOWN);
  private stepsLeft = MAX_STEPS;
  /** Once this is set, every line may match. */
  private acceptsAll: boolean;

  constructor(patterns: RE2JS[]) {
    for (const { inst, start } of [...new Set(patterns)].map(programOf)) {
      const base = this.steps.length;
      this.starts.push(base + start);
      for (const instruction of inst) this.steps.push({ instruction, base });
    }
    this.acceptsAll = this.stateAt(this.starts, true) === MAY_MATCH;
  }

  /** Returns the start of each line that may match, in order. The block ends with a newline. */
  linesIn(block: Buffer): number[] {
    const lanes = lanesOf(block);
    for (let open = lanes.filter(isOpen); open.length > 0;) {
      if (!this.acceptsAll) this.skim(block, open);
      for (const lane of open) if (isOpen(lane)) this.readByte(block, lane);
      if (!open.every(isOpen)) open = open.filter(isOpen);
    }
    return lanes.flatMap(({ found }) => found);
  }

  /**
   * Reads the lanes side by side, up to the first byte at which one of them needs attention. Each look-up waits for the
   * one before it, and the processor fills that wait with the other lanes. A lane that has ended is replaced by the first.
   */
  private skim(block: Buffer, open: Lane[]): void {
    const [a, b = a, c = a, d = a] = open as [Lane, ...Lane[]];
    const { table } = this;
    const [atA, atB, atC, atD] = [a.at, b.at, c.at, d.at];
    const most = Math.min(a.end - atA, b.end - atB, c.end - atC, d.end - atD);
    let [stateA, stateB, stateC, stateD] = [a.state, b.state, c.state, d.state];
    let read = 0;
    for (; read < most; read++) {
      const nextA = table[stateA + (block[atA + read] ?? 0)] ?? UNKNOWN;
      const nextB = table[stateB + (block[atB + read] ?? 0)] ?? UNKNOWN;
      const nextC = table[stateC + (block[atC + read] ?? 0)] ?? UNKNOWN;
      const nextD = table[stateD + (block[atD + read] ?? 0)] ?? UNKNOWN;
      if ((nextA | nextB | nextC | nextD) < 0) break;
      stateA = nextA;
      stateB = nextB;
      stateC = nextC;
      stateD = nextD;
    }
    [a.state, b.state, c.state, d.state] = [stateA, stateB, stateC, stateD];
    for (const lane of open) lane.at += read;
  }

  /** Reads one byte or, if its line may match, all of that line. */
  private readByte(block: Buffer, lane: Lane): void {
    const { at, state } = lane;
    const byte = block[at] ?? 0;
    const known = this.acceptsAll ? MAY_MATCH : (this.table[state + byte] ?? UNKNOWN);
    const next = known === UNKNOWN ? this.learn(state, byte) : known;
    if (next === MAY_MATCH) lane.found.push(at === 0 ? 0 : block.lastIndexOf(NEWLINE, at - 1) + 1);
    lane.at = next === MAY_MATCH ? block.indexOf(NEWLINE, at) + 1 || lane.end : at + 1;
    lane.state = next === MAY_MATCH ? LINE_START : next;
  }

  private learn(state: number, byte: number): number {
    const next = byte === NEWLINE ? LINE_START : this.stateAt(this.after(state, byte), false);
    this.table[state + byte] = next;
    return next;
  }

  /** Where the patterns go on from after this byte. A match may also begin at any byte. */
  private after(state: number, byte: number): number[] {
    const onward = (this.waiting[state / ROW] ?? []).flatMap((at) => {
      const { instruction, base } = this.steps[at] as Step;
      const isClass = instruction.op === Op.rune || instruction.op === Op.rune1;
      if (byte < 0x80) return !isClass || instruction.matchRune(byte) ? [base + instruction.out] : [];
      // This byte may end a character beyond ASCII, or more of that character may follow.
      const { runes, arg } = instruction;
      const mayTakeIt = !isClass || (arg & FOLD_CASE) !== 0 || (runes[runes.length - 1] ?? 0) >= 0x80;
      return mayTakeIt ? [at, base + instruction.out] : [];
    });
    this.stepsLeft -= this.waiting[state / ROW]?.length ?? 0;
    return [...onward, ...this.starts];
  }

  /** Follows every instruction that consumes nothing, and returns the state of those that are then waiting. */
  private stateAt(entries: number[], isLineStart: boolean): number {
    const reached = new Set(entries);
    const waiting: number[] = [];
    let matches = false;
    for (const at of reached) {
      const { instruction, base } = this.steps[at] as Step;
      const { op, out, arg } = instruction;
      if (op === Op.match) matches = true;
      else if (op >= Op.rune) waiting.push(at);
      else if (op === Op.alt || op === Op.altMatch) reached.add(base + out).add(base + arg);
      else if (op !== Op.fail && (op !== Op.emptyWidth || isLineStart || (arg & AT_START) === 0))
        reached.add(base + out);
    }
    this.stepsLeft -= reached.size;
    if (this.stepsLeft < 0 || this.states.size >= MAX_STATES) this.acceptsAll = true;
    return matches || this.acceptsAll ? MAY_MATCH : this.stateOf(waiting.sort((a, b) => a - b));
  }

  private stateOf(waiting: number[]): number {
    const key = waiting.join();
    const known = this.states.get(key);
    if (known !== undefined) return known;
    const state = ROW * (this.waiting.push(waiting) - 1);
    this.states.set(key, state);
    if (state >= this.table.length) {
      const larger = new Int32Array(2 * this.table.length).fill(UNKNOWN);
      larger.set(this.table);
      this.table = larger;
    }
    return state;
  }
}
