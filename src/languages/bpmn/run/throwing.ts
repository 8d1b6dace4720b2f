// Errors and escalations, which go outwards until something catches them.
import type { JsonObject } from '../../../kernel/json.ts';
import { type Element, eventOf } from '../model.ts';
import type { Catcher, Token } from '../state.ts';
import { cancelChildren } from './cancel.ts';
import { trigger } from './catching.ts';
import type { Run } from './run.ts';
import { isGuarded } from './variables.ts';

export type Thrown = { type: Catcher['type']; code: string; message?: string };

type Handler = Catcher & { token: Token; event: Element };

/** Innermost first. In one scope an event sub-process comes before a boundary event, and a code before a catch-all. */
function handlersAbove(run: Run, from: Token): Handler[] {
  const line = run.lineOf(from);
  return line.flatMap((token, at) => {
    if (token.isSnapshot || token.phase === 'leave') return [];
    const { handlers, boundaries } = run.elementOf(token);
    const outside = handlers.filter(({ parent }) => parent?.key !== line[at - 1]?.element);
    return [outside, boundaries].flatMap((events) =>
      events
        .flatMap((event) =>
          (['error', 'escalation'] as const).flatMap((type) => {
            const definition = eventOf(event, type);
            return definition ? { type, code: definition.code, interrupts: event.isInterrupting, token, event } : [];
          }),
        )
        .sort((one, other) => Number(one.code === undefined) - Number(other.code === undefined)),
    );
  });
}

/** What a child instance needs to know in order to stop, or go on, when it throws. */
export function catchersAbove(run: Run, from: Token): Catcher[] {
  const own = handlersAbove(run, from).map(({ type, code, interrupts }) => ({ type, code, interrupts }));
  return [...own, ...(run.state.catchers ?? [])];
}

export function isCaught(run: Run, from: Token, { type, code }: Thrown): boolean {
  return catchersAbove(run, from).some((one) => one.type === type && (one.code ?? code) === code);
}

/** The token that threw it may be gone by then. */
export function propagate(run: Run, from: Token, thrown: Thrown, data: JsonObject = {}): void {
  const catches = ({ type, code }: Catcher): boolean => type === thrown.type && (code ?? thrown.code) === thrown.code;
  const handler = handlersAbove(run, from).find(catches);
  const above = handler ? undefined : run.state.catchers?.find(catches);
  const step = run.elementOf(from).id;
  run.note({ type: `${thrown.type}.${handler || above ? 'thrown' : 'uncaught'}`, step, code: thrown.code });
  if (handler) {
    const { codeTo, messageTo } = eventOf(handler.event, thrown.type) ?? {};
    const told = {
      ...(codeTo && { [codeTo]: thrown.code }),
      ...(messageTo && { [messageTo]: thrown.message ?? null }),
    };
    trigger(run, handler.token, handler.event, { ...data, ...told });
  } else if (run.state.catchers) {
    // Even if nothing catches it, its callers take their outputs, as in Operaton.
    const variables = { ...run.root.variables, ...data };
    run.effects.push({ type: 'report', report: { ...thrown, variables, isConfidential: isGuarded(run) || undefined } });
    if (above?.interrupts) {
      cancelChildren(run, run.root);
      run.ending = { status: thrown.type === 'error' ? 'faulted' : 'terminated', outcome: thrown.code };
    }
  }
}
