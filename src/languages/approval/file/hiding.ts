import { groupBy } from '../../../kernel/group.ts';
import { type Flow, type FlowStep, inputsOfStep, readBy, sourcesOf } from '../flow.ts';
import type { Builder } from './expressions.ts';
import { requiredOf } from './fields.ts';
import type { Path } from './findings.ts';
import { ATTACHMENTS } from './schema.ts';

/** A field that the flow works out, and the fields that it reads for that. */
type Derivation = { at: Path; field: string; sources: string[] };

/** Gathers what the flow and its steps hide, and checks that neither the start nor the title needs any of it. */
export function buildHiding(
  builder: Builder,
  computed: Flow['computed'],
  steps: FlowStep[],
): Pick<Flow, 'hidden' | 'hiddenFromInitiator'> {
  const { file, form, findings } = builder;
  const { titleField } = file;
  const fields = [...form.fields.keys()];
  for (const [n, field] of (file.hideFromInitiator ?? []).entries())
    findings.expect(['hideFromInitiator', n], 'field', field, [...fields, ATTACHMENTS]);

  const withDerived = derivedHider(builder, derivationsOf(builder, computed, steps));
  const hideFromInitiator = withDerived(file.hideFromInitiator ?? []);
  for (const step of steps) {
    if (!('hide' in step)) continue;
    step.hide = withDerived(step.hide);
    step.edit = step.edit.filter((field) => !step.hide.includes(field));
  }

  const forPeople = steps.filter((step) => step.kind === 'people');
  const own = forPeople.filter(({ by }) => by.kind === 'initiator');
  const hiddenInEveryOwn = own[0]?.hide.filter((field) => own.every(({ hide }) => hide.includes(field)));
  const hiddenFromInitiator = hiddenInEveryOwn ?? hideFromInitiator;
  const hidden = [...new Set([...hideFromInitiator, ...forPeople.flatMap(({ hide }) => hide)])];

  for (const field of requiredOf(form.schema)) {
    if (Object.hasOwn(file.computed ?? {}, field)) continue;
    if (!hiddenFromInitiator.includes(field) && !form.fields.get(field)?.readOnly) continue;
    const message = `"${field}" is required, but the initiator may not fill it in.`;
    findings.error(['form', 'properties', field], 'not-fillable', message);
  }
  if (titleField !== undefined && findings.expect(['titleField'], 'field', titleField, fields)) {
    const message = `"${titleField}" is hidden from some people, so it cannot be the title.`;
    if (hidden.includes(titleField)) findings.error(['titleField'], 'hidden-title', message);
  }
  return { hidden, hiddenFromInitiator };
}

function derivationsOf({ form }: Builder, computed: Flow['computed'], steps: FlowStep[]): Derivation[] {
  // Only what each reads directly, so that a revealed field does not pass on the hiding of its own sources.
  const all = [...computed].map(
    ([field, one]): Derivation => ({ at: ['computed', field], field, sources: readBy(form, one) }),
  );
  for (const step of steps) {
    const at = ['steps', step.name, step.kind];
    if (step.kind === 'call' && step.into !== undefined) {
      const sources = [...step.with.values()].flatMap((one) => sourcesOf(form, step, one));
      all.push({ at: [...at, 'into'], field: step.into, sources });
    }
    if (step.kind !== 'decide' && step.kind !== 'http') continue;
    const asked = inputsOfStep(step).flatMap((one) => readBy(form, one));
    for (const [field, one] of step.set)
      all.push({ at: [...at, 'set', field], field, sources: [...readBy(form, one), ...asked] });
  }
  return all;
}

/** Gives a function that adds to hidden fields all that would tell of them, but for those that the flow reveals. */
function derivedHider({ file: { reveal = [] }, findings }: Builder, all: Derivation[]): (hide: string[]) => string[] {
  for (const [n, field] of reveal.entries()) {
    if (all.some((one) => one.field === field)) continue;
    findings.error(
      ['reveal', n],
      'not-derived',
      `"${field}" is no field that the flow works out, so it cannot be revealed.`,
    );
  }
  const readers = groupBy(
    all.flatMap(({ sources, ...one }) =>
      reveal.includes(one.field) ? [] : sources.map((source) => ({ ...one, source })),
    ),
    ({ source }) => source,
  );
  const told = new Set<string>();
  return (hide) => {
    const hidden = new Set(hide);
    for (const source of hidden) {
      for (const { at, field } of readers.get(source) ?? []) {
        if (hidden.has(field)) continue;
        hidden.add(field);
        if (told.has(field)) continue;
        told.add(field);
        const message = `"${field}" is worked out from "${source}", and so is hidden wherever that is. To show it there, list it under reveal.`;
        findings.warn(at, 'hidden-with-source', message);
      }
    }
    return [...hidden];
  };
}
