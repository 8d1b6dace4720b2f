import type { Json, JsonObject } from '../../../kernel/json.ts';
import { MAX_BPMN_TOKENS } from '../../../kernel/limits.ts';
import type { Effect, Ending, HistoryEvent, StepContext } from '../../../kernel/machine.ts';
import { type Element, Failure, type Process } from '../model.ts';
import { type Phase, ROOT, type State, type Token } from '../state.ts';

export type VariableChange = { scope: Token; name: string; change: 'create' | 'update' | 'delete' };

/** What one kind of element does. It must fail, if at all, before it changes what a retry would change again. */
export type Behaviour = {
  /** Does its work, and then either calls `run.finish` or leaves the token waiting. */
  execute(run: Run, token: Token, element: Element): void;
  /** A token below it is done. This removes that token. */
  afterChild?(run: Run, token: Token, child: Token): void;
};

/** An instance's tree of tokens, for reading. */
export class Tree {
  readonly process: Process;
  readonly state: State;

  constructor(process: Process, state: State) {
    this.process = process;
    this.state = state;
  }

  get root(): Token {
    return this.state.tokens[ROOT] as Token;
  }

  /** Oldest first. */
  get tokens(): Token[] {
    return Object.values(this.state.tokens);
  }

  element(key: string): Element {
    const element = this.process.elements.get(key);
    if (!element) throw new Error(`The process has no element "${key}".`);
    return element;
  }

  elementOf(token: Token): Element {
    return this.element(token.element);
  }

  parentOf({ parent }: Token): Token | undefined {
    return parent === undefined ? undefined : this.state.tokens[parent];
  }

  /** The token itself, and then those above it. */
  lineOf(token: Token): Token[] {
    const line: Token[] = [];
    for (let at: Token | undefined = token; at; at = this.parentOf(at)) line.push(at);
    return line;
  }

  isAlive(token: Token): boolean {
    return this.state.tokens[token.id] === token;
  }
}

/** One step of an instance. */
export class Run extends Tree {
  readonly context: StepContext;
  readonly effects: Effect[] = [];
  readonly events: HistoryEvent[] = [];
  ending?: Ending;
  taskDetail?: JsonObject;
  /** Those that conditional events have not yet seen. */
  readonly changes: VariableChange[] = [];
  /** By id, the tokens whose variables this step has set, as they were before it. */
  readonly earlier: Record<number, Token> = {};
  /** Whether this step completes a person's task, or is an administrator's change. */
  cause?: 'answer' | 'administrator';
  /** What has changed in the process's own scope since the history last said. */
  readonly #unrecorded = new Map<string, Json | undefined>();
  readonly #children = new Map<number | undefined, Set<Token>>();
  #size = 0;

  constructor(process: Process, state: State, context: StepContext) {
    super(process, state);
    this.context = context;
    for (const token of this.tokens) this.#index(token);
  }

  #index(token: Token): void {
    const siblings = this.#children.get(token.parent) ?? new Set();
    this.#children.set(token.parent, siblings.add(token));
    this.#size++;
  }

  childrenOf(token: Token): ReadonlySet<Token> {
    return this.#children.get(token.id) ?? new Set();
  }

  nextKey(): string {
    return String(++this.state.counter);
  }

  requireRoom(tokens: number): void {
    if (this.#size + tokens > MAX_BPMN_TOKENS) throw new Failure(`An instance may have ${MAX_BPMN_TOKENS} tokens.`);
  }

  /** Makes a token that does not move yet. */
  add(parent: Token | undefined, element: Element, more?: Partial<Token>): Token {
    const token: Token = {
      id: ++this.state.counter,
      element: element.key,
      parent: parent?.id,
      phase: 'enter',
      ...more,
    };
    this.state.tokens[token.id] = token;
    this.#index(token);
    return token;
  }

  /** The token that was spawned last moves first. */
  spawn(parent: Token | undefined, element: Element, more?: Partial<Token>): Token {
    const token = this.add(parent, element, more);
    this.schedule(token, 'enter', element.isAsyncBefore);
    return token;
  }

  schedule(token: Token, phase: Phase, isDeferred = false): void {
    token.phase = phase;
    (isDeferred ? this.state.deferred : this.state.agenda).push(token.id);
  }

  /** Its work is done. */
  finish(token: Token): void {
    token.listeners = undefined;
    this.schedule(token, 'after');
  }

  /** Only for a token with none below it. */
  remove(token: Token): void {
    delete this.state.tokens[token.id];
    this.#children.get(token.parent)?.delete(token);
    this.#children.delete(token.id);
    this.#size--;
  }

  /** Call it before changing anything that a task shows. */
  keepEarlier(token: Token): void {
    this.earlier[token.id] ??= { ...token, variables: { ...token.variables }, task: token.task && { ...token.task } };
  }

  note(event: HistoryEvent): void {
    this.recordVariables();
    this.events.push(event);
  }

  noteVariable(name: string, value: Json | undefined): void {
    this.#unrecorded.set(name, value);
  }

  /** So that the history leads to the process's variables. */
  recordVariables(more?: JsonObject): void {
    if (this.#unrecorded.size === 0 && !more) return;
    const entries = [...this.#unrecorded];
    this.#unrecorded.clear();
    const emptied = entries.flatMap(([name, value]) => (value === undefined ? name : []));
    const changes = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    this.events.push({ type: 'variables.set', changes, emptied: emptied.length > 0 ? emptied : undefined, ...more });
  }
}
