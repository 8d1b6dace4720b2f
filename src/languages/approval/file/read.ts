import { type Document, isScalar, visit } from 'yaml';
import type { z } from 'zod';
import { MAX_FLOW_CHARACTERS, MAX_FLOW_VALUES, MAX_STEPS, MAX_YAML_ALIASES } from '../../../kernel/limits.ts';
import { inexactNumber, isKeptExactly } from '../../../kernel/parse-json.ts';
import { messageOf } from '../../../kernel/refusal.ts';
import type { Steps } from '../../../kernel/steps.ts';
import type { FindingCode } from './finding-codes.ts';
import { Findings } from './findings.ts';
import { DURATION_HELP, type FlowFile, flowFileSchema, START, spelledOut, type WrittenFlow } from './schema.ts';
import { excessOf } from './size.ts';
import { locatorOf, parseYaml } from './yaml.ts';

const TYPE_NAMES: Record<string, string> = {
  string: 'text (put a number or true in quotes)',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'keys with values',
  record: 'keys with values',
  int: 'a whole number',
  number: 'a number',
};

/** Parses a flow file and checks its shape. `file` is absent unless each value is at least of the right kind. */
export function* readFlowFile(
  path: string,
  text: string,
  isDeployed: boolean,
): Steps<{ findings: Findings; file?: FlowFile }> {
  const isTooLong = text.length > MAX_FLOW_CHARACTERS;
  // YAML counts a lone carriage return as a line break, but the library does not.
  const source = isTooLong ? '' : text.replace(/\r(?!\n)/g, '\n');
  const { document, placeAt } = yield* parseYaml(source);
  const findings = new Findings(path, locatorOf(document, placeAt));
  yield;

  if (isTooLong) findings.error([], 'too-large', `A flow file may have at most ${MAX_FLOW_CHARACTERS} characters.`);
  for (const { pos, message: cause } of [...document.errors, ...document.warnings]) {
    const isPasted = source.slice(Math.max(0, pos[0] - 1), pos[1] + 1).includes('\u00a0');
    findings.error(
      placeAt(pos[0]),
      'yaml',
      isPasted ? `${cause}. Replace the no-break spaces here with ordinary ones.` : cause,
    );
  }
  if (findings.failed) return { findings };

  let content: unknown;
  try {
    if (!isDeployed) checkNodes(document, (offset, message) => findings.error(placeAt(offset), 'yaml', message));
    yield;
    // The library counts the anchor too.
    if (!findings.failed) content = document.toJS({ maxAliasCount: MAX_YAML_ALIASES + 1 });
  } catch (error) {
    findings.error([], 'yaml', messageOf(error));
  }
  const excess = excessOf(content, MAX_FLOW_VALUES);
  if (excess) findings.error([], 'too-large', `The flow ${excess}.`);
  if (findings.failed) return { findings };

  yield;
  const { data, error } = flowFileSchema.safeParse(content, { error: describeIssue });
  const issues = error?.issues.flatMap((issue) => meant(issue)) ?? [];
  for (const issue of issues) report(issue, findings);
  if (!issues.every(isLocal)) return { findings };
  const written = data ?? (content as WrittenFlow);
  for (const [name, { route, forward }] of Object.entries(written.steps)) {
    if (route && forward)
      findings.error(['steps', name, 'forward'], 'invalid-step', 'A route step cannot have "forward".');
    if (!route && !forward)
      findings.error(['steps', name, 'forward'], 'invalid-value', `steps.${name}.forward: This key is missing.`);
    if (name === START && typeof written.start !== 'string')
      findings.error(['steps', name], 'duplicate-name', `The name "${START}" is reserved for the list under "start".`);
  }
  if (Object.values(written.steps).some(({ route, forward }) => !route && !forward)) return { findings };
  const file = spelledOut(written);
  if (Object.keys(file.steps).length <= MAX_STEPS) return { findings, file };
  findings.error(['steps'], 'too-large', `A flow may have at most ${MAX_STEPS} steps.`);
  return { findings };
}

/** A value that is only empty or misspelt leaves the rest of the file fit to be checked. */
function isLocal({ code }: z.core.$ZodIssue): boolean {
  return ['too_small', 'invalid_format', 'custom', 'unrecognized_keys'].includes(code);
}

function checkNodes(document: Document, complain: (offset: number, message: string) => void): void {
  let aliases = 0;
  visit(document, {
    Alias(_, { range }) {
      if (++aliases === MAX_YAML_ALIASES + 1)
        complain(range?.[0] ?? 0, `At most ${MAX_YAML_ALIASES} aliases are allowed.`);
    },
    Scalar(_, { value, source = '', range }) {
      if (typeof value === 'number' && /^[-+\d.e]+$/i.test(source) && !isKeptExactly(source))
        complain(range?.[0] ?? 0, inexactNumber(source));
    },
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        const offset = key.range?.[0] ?? 0;
        if (seen.has(key.value)) complain(offset, `The key "${String(key.value)}" is given twice.`);
        if (key.value === '__proto__') complain(offset, 'The name "__proto__" is reserved.');
        seen.add(key.value);
      }
    },
  });
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'too_small' && issue.origin !== 'number') return 'It cannot be empty.';
  if (issue.input === null) return 'It is empty.';
  if (issue.input === undefined) return 'This key is missing.';
  return issue.code === 'invalid_type' ? `Expected ${TYPE_NAMES[issue.expected] ?? issue.expected}.` : undefined;
}

/** Of a value that fits no alternative, what is wrong with it as the one that its author meant. */
function meant(issue: z.core.$ZodIssue, base: PropertyKey[] = []): z.core.$ZodIssue[] {
  const path = [...base, ...issue.path];
  const inner = issue.code === 'invalid_union' ? issue.errors.find((issues) => !issues.some(isOtherKind)) : undefined;
  return inner ? inner.flatMap((one) => meant(one, path)) : [{ ...issue, path }];
}

function report(issue: z.core.$ZodIssue, findings: Findings): void {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    for (const [n, key] of issue.keys.entries()) findings.error([...path, key], 'unknown-key', messages[n] ?? key);
  } else {
    const cause = issue.code === 'invalid_key' ? issue.issues[0]?.message : issue.message;
    const hint = issue.code === 'invalid_union' ? suggestionIn(issue.errors.flat()) : '';
    findings.error(path, codeOf(issue), `${path.length > 0 ? path.join('.') : 'The file'}: ${cause}${hint}`);
  }
}

function codeOf({ code, path, message }: z.core.$ZodIssue): FindingCode {
  const key = path.at(-1);
  if (code === 'invalid_format' && (key === 'role' || key === 'field')) return `no-${key}`;
  if (code === 'too_small' && key === 'parallel') return 'no-branches';
  return message === DURATION_HELP ? 'invalid-duration' : 'invalid-value';
}

/** An alternative that fails on the value as a whole was not the one that the author meant. */
function isOtherKind({ code, path }: z.core.$ZodIssue): boolean {
  return path.length === 0 && (code === 'invalid_type' || code === 'invalid_value');
}

function suggestionIn(issues: z.core.$ZodIssue[]): string {
  return issues.map(({ message }) => / Did you mean .*/.exec(message)?.[0]).find(Boolean) ?? '';
}
