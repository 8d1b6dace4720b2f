import type { Attributes, Caller, Person } from '../../kernel/directory.ts';
import { MAX_PROBLEMS } from '../../kernel/limits.ts';
import { mapInSteps, type Steps } from '../../kernel/steps.ts';
import { didYouMean } from '../../kernel/suggest.ts';
import { type Findings, readColumn, type SheetFinding, type Value } from '../sheet-values.ts';
import { newConflicts, refusalOf } from './conflicts.ts';
import { type Directory, folded, type Role } from './directory.ts';
import { type DirectoryEdit, excessOfRole, type PersonFields } from './edit.ts';
import { attributeOf, attributesInUse, type Sheet, type SheetRow } from './people-sheet.ts';
import { groupNameSchema, personFieldsSchema, TEXT_ATTRIBUTES, userIdSchema } from './schemas.ts';

type FieldChange = { field: string; from?: Value; to?: Value };
export type ImportPlan = {
  /** Only those who would change. */
  people: { line: number; id: string; isNew: boolean; fields: PersonFields; changes: FieldChange[] }[];
  roles: { name: string; members: string[]; added: string[]; removed: string[] }[];
  problems: ({ line: number; message: string } & Partial<Cause>)[];
  notes: SheetFinding[];
  ignoredColumns: string[];
};

/** What is needed of a plan to apply it. */
export type ImportChanges = {
  people: { id: string; fields: PersonFields }[];
  roles: (Role & { removed?: string[] })[];
};

type Entry = SheetRow & { id: string; before?: Person };
/** As on a refusal, so that a page can say it in the reader's language. */
type Cause = { reason: string; person?: string; subject?: string };
type Report = (line: number, message: string, cause?: Cause) => void;

const FIELDS = ['name', 'email', 'manager', 'department', 'language', 'active'] as const;

/** What importing the sheet would change. People whom it does not list, and columns that it lacks, stay as they are. */
export function planImport(sheet: Sheet, directory: Directory, actor: Caller): ImportPlan {
  const { rows, ignoredColumns } = sheet;
  const problems: ImportPlan['problems'] = [];
  const report: Report = (line, message, cause) => {
    if (problems.length < MAX_PROBLEMS) problems.push({ line, message, ...cause });
  };
  const entries = identifyRows(rows, directory, report);
  const findManager = finderOf([
    ...directory.people.values(),
    ...entries.map(({ id, cells }) => ({ id, name: cells.name, email: cells.email })),
  ]);

  const ids = entries.map(({ id }) => id);
  const managerOf = ({ line, cells: { manager }, before }: Entry): string | undefined => {
    if (manager === '') return undefined;
    if (manager === undefined || manager === before?.manager) return before?.manager;
    const found = findManager(manager);
    // Finding the nearest id takes a pass over all of them.
    if (found.length === 0 && problems.length < MAX_PROBLEMS)
      report(line, `The manager "${manager}" is nobody here.${didYouMean(manager, ids)}`, {
        reason: 'no-such-person',
        person: manager,
      });
    if (found.length > 1)
      report(line, `The manager "${manager}" could be ${found.slice(0, 5).join(' or ')}. Write the id.`, {
        reason: 'several-people',
        subject: manager,
      });
    return found[0];
  };

  const findings: Findings = { problems: [], notes: [] };
  const attributes = attributesOf(sheet, entries, directory, findings);
  for (const { line, message, ...cause } of findings.problems) report(line, message, cause);

  const people = entries.flatMap((entry, index): ImportPlan['people'] => {
    const { line, id, before } = entry;
    const fields = fieldsOf(entry, managerOf(entry), attributes[index], report);
    if (!fields) return [];
    if (id === actor.id && !fields.active) report(line, 'You would lock yourself out.', { reason: 'lock-out' });
    const [had, has] = [
      new Map(Object.entries(before?.attributes ?? {})),
      new Map(Object.entries(fields.attributes ?? {})),
    ];
    const names = fields.attributes ? [...new Set([...has.keys(), ...had.keys()])] : [];
    const changes = [
      ...FIELDS.map((field) => ({ field, from: before?.[field], to: fields[field] })),
      ...names.map((name) => ({ field: `attributes.${name}`, from: had.get(name), to: has.get(name) })),
    ].filter(({ from, to }) => from !== to);
    return changes.length > 0 ? [{ line, id, isNew: !before, fields, changes }] : [];
  });
  const lines = new Map(people.map(({ id, line }) => [id, line]));
  const standings = new Map(people.map(({ id, fields }) => [id, { ...fields, id, active: fields.active ?? true }]));
  for (const conflict of newConflicts(directory, standings))
    report(lines.get(conflict.people[0] ?? '') ?? 0, refusalOf(conflict).message, {
      reason: conflict.kind,
      person: conflict.people[1] ?? conflict.people[0],
    });
  // Someone who arrives deactivated is part of another system's past, which a first import may copy as it is.
  const hasLeft = (id: string): boolean => {
    const stored = directory.person(id);
    return stored !== undefined && !(standings.get(id) ?? stored).active;
  };
  for (const {
    line,
    id,
    fields: { manager, active },
  } of people) {
    if (active && manager && manager !== directory.person(id)?.manager && hasLeft(manager))
      report(line, `The manager "${manager}" is deactivated.`, { reason: 'inactive', person: manager });
  }
  const roles = planRoles(entries, directory, report, hasLeft);
  return { people, roles, problems: problems.sort((a, b) => a.line - b.line), notes: findings.notes, ignoredColumns };
}

export function* applyImport({ people, roles }: ImportChanges, edit: DirectoryEdit): Steps<void> {
  yield* mapInSteps(people, ({ id, fields }) => edit.putPerson(id, fields));
  yield* mapInSteps(roles, ({ name, members }) => edit.putRole(name, members));
}

/** Each entry's attributes after the import, or none if the file has no such column. An empty cell takes one away. */
function attributesOf(sheet: Sheet, entries: Entry[], directory: Directory, findings: Findings): Attributes[] {
  if (sheet.attributes.length === 0) return [];
  const inUse = attributesInUse(directory);
  const names = sheet.attributes.map((heading) => attributeOf(heading, inUse));
  const everyone = [...directory.people.values()].map(({ attributes = {} }) => new Map(Object.entries(attributes)));
  const results = entries.map(({ before }) => new Map(Object.entries(before?.attributes ?? {})));
  for (const [position, name] of names.entries()) {
    if (names.indexOf(name) !== position) {
      const message = `Two columns both mean "${name}". Remove or rename one.`;
      findings.problems.push({ line: sheet.line, message, reason: 'column-twice', subject: name });
    }
    const cells = entries.map(({ line, attributes }) => ({ line, text: attributes[position] ?? '' }));
    const known = everyone.flatMap((held) => held.get(name) ?? []);
    const isText = TEXT_ATTRIBUTES.includes(name);
    for (const [index, value] of readColumn(
      { name, cells, known, delimiter: sheet.delimiter, isText },
      findings,
    ).entries()) {
      const held = results[index];
      if (value !== undefined) held?.set(name, value);
      else if (held?.get(name) !== '') held?.delete(name);
    }
  }
  return results.map((held) => Object.fromEntries(held));
}

function fieldsOf(
  { line, cells, active, before }: Entry,
  manager: string | undefined,
  attributes: Attributes | undefined,
  report: Report,
): PersonFields | undefined {
  const cell = (field: 'email' | 'department'): string | undefined => (cells[field] ?? before?.[field]) || undefined;
  const parsed = personFieldsSchema.safeParse({
    name: cells.name,
    email: cell('email') ?? (cells.email === undefined ? addressIn(cells.principal) : undefined),
    department: cell('department'),
    manager,
    language: cells.language ? languageTagOf(cells.language) : before?.language,
    active: active ?? before?.active ?? true,
    attributes,
  });
  for (const { path, message } of parsed.error?.issues ?? [])
    report(line, `${path.join('.')}: ${message}`, { reason: 'bad-cell', subject: path.join('.') });
  return parsed.data;
}

/** For an export with no column of addresses. A guest's principal name only looks like one. */
function addressIn(principal = ''): string | undefined {
  return principal.includes('#EXT#') ? undefined : personFieldsSchema.shape.email.safeParse(principal).data;
}

function identifyRows(rows: SheetRow[], directory: Directory, report: Report): Entry[] {
  const findKnown = finderOf([...directory.people.values()].map(({ id, email }) => ({ id, email })));
  const lineOf = new Map<string, number>();
  return rows.flatMap((row): Entry[] => {
    const { principal, email } = row.cells;
    const given = principal?.toLowerCase() ?? row.cells.id ?? email?.toLowerCase() ?? '';
    // Microsoft's exports name a person in three ways, and they may be here under any of them.
    const names = principal === undefined ? [given] : [row.cells.id, given, email];
    const known = names.map((name) => findKnown(name ?? '')).find(({ length }) => length > 0) ?? [];
    const id = known[0] ?? given;
    const earlier = lineOf.get(folded(id));
    const refuse = (message: string, cause: Cause): [] => {
      report(row.line, message, cause);
      return [];
    };
    if (row.problem) return refuse(row.problem, { reason: 'extra-cells' });
    if (given === '') {
      const subject = principal === undefined && row.cells.id === undefined ? 'email' : 'id';
      return refuse(`It has no ${subject}.`, { reason: 'empty-cell', subject });
    }
    const [issue] = userIdSchema.safeParse(id).error?.issues ?? [];
    if (issue) return refuse(`The id "${id}" ${issue.message}.`, { reason: 'bad-id', subject: id });
    if (known.length > 1)
      return refuse(`"${given}" could be ${known.join(' or ')}. Write the id.`, {
        reason: 'several-people',
        subject: given,
      });
    if (earlier)
      return refuse(`"${id}" is also on line ${earlier}.`, {
        reason: 'listed-before',
        person: id,
        subject: String(earlier),
      });
    if (row.badCell) report(row.line, row.badCell, { reason: 'not-yes-or-no' });
    lineOf.set(folded(id), row.line);
    return [{ ...row, id, before: directory.person(id) }];
  });
}

/** Finds ids by exact id, or else by id, address or name in any letter case. */
function finderOf(people: { id: string; name?: string; email?: string }[]): (text: string) => string[] {
  const ids = new Set(people.map(({ id }) => id));
  const byText = new Map<string, Set<string>>();
  for (const { id, name, email } of people) {
    for (const text of [id, name, email]) {
      if (text) byText.set(folded(text), (byText.get(folded(text)) ?? new Set<string>()).add(id));
    }
  }
  return (text) => (ids.has(text) ? [text] : [...(byText.get(folded(text)) ?? [])]);
}

/** A role keeps its order, and newcomers join last, in the order of the file. */
function planRoles(
  entries: Entry[],
  directory: Directory,
  report: Report,
  hasLeft: (id: string) => boolean,
): ImportPlan['roles'] {
  const spelling = new Map([...directory.roles.values()].map(({ name }) => [name.toLowerCase(), name]));
  const changes = new Map<string, { added: string[]; removed: string[] }>();
  const changeOf = (role: string): { added: string[]; removed: string[] } => {
    const change = changes.get(role) ?? { added: [], removed: [] };
    changes.set(role, change);
    return change;
  };
  for (const { id, line, cells } of entries) {
    if (cells.roles === undefined) continue;
    const wanted = new Set<string>();
    for (const written of cells.roles
      .split(/[;,|；，、]/)
      .map((role) => role.trim())
      .filter(Boolean)) {
      if (!groupNameSchema.safeParse(written).success)
        report(line, `"${written}" cannot be the name of a role.`, { reason: 'bad-name', subject: written });
      const role = directory.members(written) ? written : (spelling.get(written.toLowerCase()) ?? written);
      spelling.set(role.toLowerCase(), role);
      wanted.add(role);
    }
    const held = directory.rolesOf(id);
    for (const role of wanted) {
      if (held.includes(role)) continue;
      if (hasLeft(id))
        report(line, `"${id}" is deactivated, and so cannot join the role "${role}".`, {
          reason: 'inactive',
          person: id,
        });
      changeOf(role).added.push(id);
    }
    for (const role of held) if (!wanted.has(role)) changeOf(role).removed.push(id);
  }
  return [...changes].map(([name, { added, removed }]) => {
    const leaving = new Set(removed);
    const staying = (directory.members(name) ?? []).filter((member) => !leaving.has(member));
    const excess = excessOfRole(directory, name, staying.length + added.length);
    if (excess)
      report(entries.find(({ id }) => id === added.at(-1))?.line ?? 0, excess, {
        reason: 'role-too-large',
        subject: name,
      });
    return { name, members: [...staying, ...added], added, removed };
  });
}

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
let tagsByName: Map<string, string> | undefined;

/** People write "Chinese", "中文" or "zh_CN" where a tag is meant. Anything else is given back as it is. */
function languageTagOf(written: string): string {
  tagsByName ??= nameLanguages();
  return tagsByName.get(written.toLowerCase()) ?? written.replaceAll('_', '-');
}

/** Each language's name in itself and in the two that the product speaks. */
function nameLanguages(): Map<string, string> {
  const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const tags = Intl.DisplayNames.supportedLocalesOf([...pairs, 'zh-Hans', 'zh-Hant']);
  const named = tags.flatMap((tag) =>
    ['en', 'zh', tag].map((reader): [string, string] => {
      const name = new Intl.DisplayNames(reader, { type: 'language' }).of(tag) ?? tag;
      return [name.toLowerCase(), tag];
    }),
  );
  return new Map(named);
}
