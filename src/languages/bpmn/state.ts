import type { JsonObject } from '../../kernel/json.ts';
import type { Undoing } from '../../kernel/machine.ts';

/** A token goes through these in order. `before` and `after` run its listeners. */
export type Phase = 'enter' | 'before' | 'execute' | 'waiting' | 'after' | 'complete' | 'leave';

/** One thing that an event waits for. */
export type Subscription = {
  /** The event's key, and the place of the definition in it. */
  event: string;
  at: number;
  name?: string;
  correlation?: string;
  timer?: { dueAt: number; since: number; text: string };
  /** Why its condition could not be evaluated the last time. */
  fault?: string;
};

/** A completed activity that can still be undone, with its variables as they were and what was completed inside it. */
export type Completed = { element: string; variables?: JsonObject; inner?: Completed[] };

/** One instance of an element. It is the scope of its variables, its subscriptions and the tokens below it. */
export type Token = {
  id: number;
  element: string;
  /** The root has none. */
  parent?: number;
  phase: Phase;
  variables?: JsonObject;
  subscriptions?: Subscription[];
  completed?: Completed[];
  /** Why it cannot take its next phase, until an administrator retries. */
  fault?: string;
  /** The flow by which it came, if that has listeners, and how many listeners of this phase have run. */
  via?: string;
  listeners?: number;
  job?: { key: string; type: string; attempts: number; backoffMs: number; headers?: JsonObject };
  task?: {
    key: string;
    /** Its key before it was first reissued. */
    firstKey?: string;
    title: string;
    users: string[];
    roles: string[];
    dueAt?: number;
    initial?: JsonObject;
    /** The fields of its form that their conditions hide. */
    hidden?: string[];
    /** What its editable fields held before another task's person changed those variables. */
    pinned?: JsonObject;
  };
  /** The key of the child instance that it waits for. */
  child?: string;
  /** The variables with which that child ended, until they are mapped. */
  returned?: JsonObject;
  loop?: { total: number; started: number; done: number; results?: JsonObject };
  /** Its place in the loop above it. */
  index?: number;
  /** The start event at which a scope begins. */
  startAt?: string;
  /** Its event came while an event-based gateway waited for it. */
  isCaught?: true;
  /** It only holds a completed activity's variables, for the handlers below it. */
  isSnapshot?: true;
  /** It takes no flow when it is done, as a compensation handler does. */
  isHandler?: true;
};

/** A handler in one of the instances above this one. */
export type Catcher = { type: 'error' | 'escalation'; code?: string; interrupts: boolean };

export type State = {
  format: 1;
  /** The tree, by id. The root stays when the instance has ended. */
  tokens: Record<number, Token>;
  /** The last number that was given to a token, a task, a job or a child. */
  counter: number;
  /** The tokens that can move, the next one last. */
  agenda: number[];
  /** Those that move when the agenda is empty, the next one first. */
  deferred: number[];
  /** Moves since the last input from outside. */
  moves: number;
  /** How often each element has been completed. */
  passed: Record<string, number>;
  initiator: string;
  /** Whoever caused the moves that are under way. */
  user?: string;
  /** What its initiator gave, which they may see whatever the forms hide. */
  given?: JsonObject;
  key?: string;
  /** Innermost first. Only an instance that a BPMN process called has them. */
  catchers?: Catcher[];
  /** It has variables from a caller or a child with forms, which stay hidden here too. */
  isGuarded?: boolean;
  /** The guarded variables of the callers that take all of its own back. */
  guarded?: string[];
  /** How to undo what its children have done, the latest first. */
  undo?: Undoing[];
  /** By step, a digest of the members of its large candidate groups, as the history last listed them. */
  listed?: Record<string, string | undefined>;
};

export const ROOT = 1;
