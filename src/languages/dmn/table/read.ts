import type { Element } from 'slimdom';
import { MAX_TABLE_COLUMNS, MAX_TABLE_RULES } from '../../../kernel/limits.ts';
import { mapInSteps, type Steps, stepThrough } from '../../../kernel/steps.ts';
import { compileName, type Evaluator, type UnaryTests } from '../../shared/feel/compile.ts';
import { ANY } from '../../shared/feel/types.ts';
import { attributeOf } from '../../shared/xml/dom.ts';
import { type ItemType, narrowed } from '../item-types.ts';
import { camundaAttributeOf, nameOf, partOf, partsOf, textIn } from '../model.ts';
import { expressionAt, refuse, type Site, testsAt } from '../site.ts';

export const HIT_POLICIES = ['UNIQUE', 'FIRST', 'PRIORITY', 'ANY', 'COLLECT', 'RULE ORDER', 'OUTPUT ORDER'] as const;
export const AGGREGATIONS = ['SUM', 'MIN', 'MAX', 'COUNT'] as const;
export type HitPolicy = (typeof HIT_POLICIES)[number];
export type Aggregation = (typeof AGGREGATIONS)[number];

/** `type` is what its expression declares, and `domain` that with its list of values. */
export type Input = { text: string; evaluate: Evaluator; type: ItemType; domain: ItemType; cells: UnaryTests[] };
export type Output = { name: string; type: ItemType; fallback?: Evaluator };
export type Rule = { element: Element; id: string; outputs: Evaluator[] };
export type Table = {
  element: Element;
  hitPolicy: HitPolicy;
  aggregation?: Aggregation;
  inputs: Input[];
  outputs: Output[];
  rules: Rule[];
};

export function hitPolicyOf(table: Element): { hitPolicy?: HitPolicy; aggregation?: Aggregation } {
  const hitPolicy = HIT_POLICIES.find((one) => one === (attributeOf(table, 'hitPolicy') || 'UNIQUE'));
  const aggregation = AGGREGATIONS.find((one) => hitPolicy === 'COLLECT' && one === attributeOf(table, 'aggregation'));
  return { hitPolicy, aggregation };
}

export function givesList({ hitPolicy, aggregation }: ReturnType<typeof hitPolicyOf>): boolean {
  return hitPolicy === 'RULE ORDER' || hitPolicy === 'OUTPUT ORDER' || (hitPolicy === 'COLLECT' && !aggregation);
}

function* whyUnreadable(table: Element): Steps<[Element, string] | undefined> {
  const { hitPolicy, aggregation } = hitPolicyOf(table);
  const [inputs, outputs, rules] = [partsOf(table, 'input'), partsOf(table, 'output'), partsOf(table, 'rule')];
  if (!hitPolicy) return [table, `The hit policy must be one of ${HIT_POLICIES.join(', ')}.`];
  if (hitPolicy === 'COLLECT' && attributeOf(table, 'aggregation') && !(aggregation && outputs.length === 1)) {
    return [table, `An aggregation is one of ${AGGREGATIONS.join(', ')}, and needs a table with one output.`];
  }
  if (outputs.length === 0) return [table, 'A table needs an output.'];
  if (rules.length > MAX_TABLE_RULES || inputs.length + outputs.length > MAX_TABLE_COLUMNS) {
    return [table, `A table may have ${MAX_TABLE_RULES} rules and ${MAX_TABLE_COLUMNS} columns.`];
  }
  const names = outputs.map((output) => attributeOf(output, 'name'));
  const unclear = outputs.find((_, at) => !names[at] || names.indexOf(names[at]) < at);
  if (unclear && outputs.length > 1) return [unclear, 'Each of several outputs needs a name of its own.'];
  for (const rule of rules) {
    if (partsOf(rule, 'inputEntry').length !== inputs.length || partsOf(rule, 'outputEntry').length !== outputs.length)
      return [rule, `Each rule needs ${inputs.length} input entries and ${outputs.length} output entries.`];
    yield;
  }
  return undefined;
}

/** Cells with one text share what they compile to. */
function shared<Compiled>(compile: (cell: Element) => Compiled): (cell: Element) => Compiled {
  const known = new Map<string, Compiled>();
  return (cell) => {
    const key = `${attributeOf(cell, 'expressionLanguage')} ${textIn(cell)}`;
    const compiled = known.get(key) ?? compile(cell);
    known.set(key, compiled);
    return compiled;
  };
}

export function* readTable(site: Site, element: Element): Steps<Table | Evaluator> {
  const [place, cause] = (yield* whyUnreadable(element)) ?? [];
  if (place && cause) return refuse(site, place, 'bad-table', cause);
  const { model, types } = site;
  const rules = partsOf(element, 'rule');
  const entries = yield* mapInSteps(rules, (rule) => partsOf(rule, 'inputEntry'));

  const inputs = yield* stepThrough(partsOf(element, 'input'), function* (input, at): Steps<Input> {
    const expression = partOf(input, 'inputExpression');
    const text = textIn(expression);
    const inputName = camundaAttributeOf(input, 'inputVariable') || (model.isCamunda ? 'cellInput' : '?');
    const type = types.of(model, expression);
    const [variable = '', ...path] = text.split('.');
    const declared = path.reduce((whole, member) => whole?.members?.get(member), site.declared.get(variable));
    const compile = shared((cell) => testsAt(site, cell, inputName));
    // Camunda reads a column with no expression from the variable that it names.
    const isByName = !text && camundaAttributeOf(input, 'inputVariable');
    if (isByName && !site.free.has(inputName)) site.free.set(inputName, input);
    return {
      text: isByName ? inputName : text,
      evaluate: isByName ? compileName(inputName) : expressionAt(site, expression),
      type,
      domain: narrowed(
        model,
        declared && declared !== ANY && (declared.kind !== 'list' || type === ANY) ? declared : type,
        partOf(input, 'inputValues'),
      ),
      cells: yield* mapInSteps(entries, (cells) => compile(cells[at] as Element)),
    };
  });
  const outputs = partsOf(element, 'output').map((output): Output => {
    const fallback = partOf(output, 'defaultOutputEntry');
    const declared = types.of(model, output);
    const type = declared.kind === 'list' && givesList(hitPolicyOf(element)) ? ANY : declared;
    const listed = narrowed(model, type, partOf(output, 'outputValues'));
    return {
      name: attributeOf(output, 'name') ?? '',
      // To Camunda, a list of values is only a help for whoever edits the table.
      type: model.isCamunda ? { ...listed, allows: type.allows } : listed,
      fallback: textIn(fallback) ? expressionAt(site, fallback) : undefined,
    };
  });
  const compile = shared((cell) => expressionAt(site, cell));
  const { hitPolicy = 'UNIQUE', aggregation } = hitPolicyOf(element);
  return {
    element,
    hitPolicy,
    aggregation,
    inputs,
    outputs,
    rules: yield* mapInSteps(rules, (rule) => ({
      element: rule,
      id: nameOf(rule),
      outputs: partsOf(rule, 'outputEntry').map(compile),
    })),
  };
}
