import type { RE2JS } from 're2js';
import { ExactScanner } from './exact-scanner.ts';
import { LineAutomaton } from './line-automaton.ts';
import { NEWLINE } from './line-splitter.ts';
import { LiteralScanner } from './literal-scanner.ts';
import type { Literal } from './literal-scanner.ts';
import { ASCII_LOOKALIKES, requiredLiterals } from './required-literals.ts';

const CARRIAGE_RETURN = 0x0d;
/** After this much text, the scanner is rebuilt around what is rare in it. */
const TUNE_AFTER_BYTES = 2 ** 20;
const SAMPLE_BYTES = 2 ** 17;
const CHECKPOINT_BYTES = 2 ** 16;
/** The shortest literal sets the pace of the scanner for all of them, so a few short ones get a pass of their own. */
const SHORT_LITERAL_BYTES = 7;
const MAX_EXACT_LITERALS = 3;

interface Message<Rule> {
  pattern: RE2JS;
  rule: Rule;
}

/** The start of each line that may match, with the messages that it may match. */
type Candidates<Rule> = Map<number, Set<Message<Rule>>>;

/**
 * Keeps exactly the lines that RE2 matches, while running RE2 on few of them: a pattern is tried only on lines that
 * hold one of its required literals or, if it has none, on those that an automaton finds. Each pattern is compiled
 * alone, so one's flags never reach another.
 */
export class LineFilter<Rule extends { messages: RE2JS[] }> {
  private readonly literals: (Literal<Message<Rule>> & { isFolded: boolean })[] = [];
  private readonly withLookalikes: Message<Rule>[] = [];
  private readonly withoutLiterals: Message<Rule>[] = [];
  private readonly checkpoint: () => void;
  private readonly automaton: LineAutomaton | undefined;
  private scanners: (LiteralScanner<Message<Rule>> | ExactScanner<Message<Rule>>)[];
  private bytesUntilTuning = TUNE_AFTER_BYTES;
  private bytesSinceCheckpoint = 0;

  /** `checkpoint` is called regularly during slow matching, and throws to end it. */
  constructor(rules: Rule[], checkpoint: () => void = () => undefined) {
    this.checkpoint = checkpoint;
    for (const message of rules.flatMap((rule) => rule.messages.map((pattern) => ({ pattern, rule })))) {
      const required = requiredLiterals(message.pattern);
      if (!required) this.withoutLiterals.push(message);
      if (required?.hasLookalikes) this.withLookalikes.push(message);
      for (const bytes of required?.literals ?? [])
        this.literals.push({ bytes, owner: message, isFolded: required?.isFolded === true });
    }
    this.scanners = this.createScanners();
    if (this.withoutLiterals.length > 0)
      this.automaton = new LineAutomaton(this.withoutLiterals.map(({ pattern }) => pattern));
  }

  /**
   * Calls `keep`, in order, with each matching line of a block of whole lines and the rules that it matches. Callers
   * that share a filter each pass a `checkpoint` of their own.
   */
  filter(block: Buffer, keep: (line: Buffer, rules: Rule[]) => void, checkpoint = this.checkpoint): void {
    const candidates = this.findCandidates(block);
    const tryLine = (start: number, isFoundByAutomaton: boolean): void => {
      const end = block.indexOf(NEWLINE, start);
      const text = block.subarray(start, end > start && block[end - 1] === CARRIAGE_RETURN ? end - 1 : end);
      const rules: Rule[] = [];
      this.match(text, candidates.get(start) ?? [], rules, checkpoint);
      if (isFoundByAutomaton) this.match(text, this.withoutLiterals, rules, checkpoint);
      if (rules.length > 0) keep(block.subarray(start, end + 1), rules);
    };
    // The lines of both kinds are tried in the order of the block.
    const starts = [...candidates.keys()].sort((a, b) => a - b);
    let index = 0;
    for (const found of this.automaton?.linesIn(block) ?? []) {
      for (; (starts[index] ?? Infinity) <= found; index++) {
        if (starts[index] !== found) tryLine(starts[index] ?? 0, false);
      }
      tryLine(found, true);
    }
    for (const start of starts.slice(index)) tryLine(start, false);
  }

  private findCandidates(block: Buffer): Candidates<Rule> {
    const candidates: Candidates<Rule> = new Map();
    let line = { start: 0, end: -1, messages: new Set<Message<Rule>>() };
    const add = (position: number, message: Message<Rule>): void => {
      if (position > line.end || position < line.start) {
        const start = position === 0 ? 0 : block.lastIndexOf(NEWLINE, position - 1) + 1;
        line = { start, end: block.indexOf(NEWLINE, position), messages: candidates.get(start) ?? new Set() };
        candidates.set(start, line.messages);
      }
      line.messages.add(message);
    };
    this.tune(block);
    for (const scanner of this.scanners) scanner.scan(block, add);
    for (const lookalike of this.withLookalikes.length > 0 ? ASCII_LOOKALIKES : []) {
      for (let at = block.indexOf(lookalike); at >= 0; at = block.indexOf(lookalike, line.end)) {
        for (const message of this.withLookalikes) add(at, message);
      }
    }
    return candidates;
  }

  private tune(block: Buffer): void {
    this.bytesUntilTuning -= block.length;
    if (this.bytesUntilTuning > 0 || block.length < SAMPLE_BYTES / 8) return;
    this.scanners = this.createScanners(block.subarray(0, SAMPLE_BYTES));
    this.bytesUntilTuning = Infinity;
  }

  private createScanners(sample?: Buffer): typeof this.scanners {
    const short = this.literals.filter(({ bytes }) => bytes.length <= SHORT_LITERAL_BYTES);
    const exact = short.length <= MAX_EXACT_LITERALS && !short.some(({ isFolded }) => isFolded) ? short : [];
    const others = this.literals.filter((literal) => !exact.includes(literal));
    return [
      ...(others.length > 0 ? [new LiteralScanner(others, sample)] : []),
      ...(exact.length > 0 ? [new ExactScanner(exact, sample)] : []),
    ];
  }

  private match(text: Buffer, messages: Iterable<Message<Rule>>, matched: Rule[], checkpoint: () => void): void {
    for (const { pattern, rule } of messages) {
      if (matched.includes(rule)) continue;
      if (pattern.re2().matchUTF8(text)) matched.push(rule);
      this.bytesSinceCheckpoint += text.length + 1;
      if (this.bytesSinceCheckpoint >= CHECKPOINT_BYTES) {
        this.bytesSinceCheckpoint = 0;
        checkpoint();
      }
    }
  }
}
