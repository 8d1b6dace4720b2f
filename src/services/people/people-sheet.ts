import { MAX_ATTRIBUTES, MAX_SHEET_BYTES, MAX_SHEET_ROWS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type CsvRow, plainHeading, readSheet, tidyCell } from '../sheets.ts';
import type { Directory } from './directory.ts';

/** Each column, with the headings that mean it. Case, spaces, punctuation and a note such as [Required] do not matter. */
const HEADINGS = {
  id: ['id', 'userid', 'user', 'username', 'login', '账号', '用户名'],
  name: ['name', 'fullname', 'displayname', '姓名'],
  email: ['email', 'mail', 'emailaddress', '邮箱', '电子邮件'],
  manager: ['manager', 'managerid', 'manageremail', 'linemanager', 'supervisor', 'reportsto', '上级', '经理'],
  department: ['department', 'dept', '部门'],
  roles: ['roles', 'role', '角色'],
  language: ['language', 'preferredlanguage', '语言'],
  active: ['active', '在职'],
  /** Microsoft's name for signing in, which people know better than the GUID that it calls id. */
  principal: ['userprincipalname'],
};
type Column = keyof typeof HEADINGS;
const COLUMNS = Object.keys(HEADINGS) as Column[];
const OWN_COLUMNS = COLUMNS.filter((column) => column !== 'principal');
const YES = /^(yes|y|true|1|x|active|enabled|ja|wahr|oui|vrai|是|在职)$/i;
const NO = /^(no|n|false|0|inactive|disabled|suspended|archived|terminated|nein|falsch|non|faux|否|离职)$/i;
/** Directories have their own columns for this, and several at once. Someone is active only if none says otherwise. */
const ENABLING = ['accountenabled', 'enabled', 'status'];
const BLOCKING = ['blockcredential', 'blocksignin', 'suspended', 'disabled'];
/** Together these stand in for a name column, in this order. */
const NAME_PARTS = [
  ['firstname', 'givenname'],
  ['lastname', 'familyname', 'surname'],
];

/** A column that the file lacks is absent, and an empty cell is ''. */
export type SheetRow = {
  line: number;
  cells: Partial<Record<Column, string>>;
  /** In the order of the sheet's `attributes`. */
  attributes: string[];
  active?: boolean;
  /** What keeps the whole row from being read. */
  problem?: string;
  badCell?: string;
};
/** `attributes` are the headings of the columns that are attributes. */
export type Sheet = {
  line: number;
  rows: SheetRow[];
  attributes: string[];
  delimiter: string;
  ignoredColumns: string[];
};

/** Before a heading, it says that the rest is an attribute's exact name, even if that is one of our own columns. */
const ATTRIBUTE = 'attributes.';
/** Directories export these beside the people. Attributes are no place for secrets, or for how to reach someone in private. */
const SECRET = /passw|secret|token|密码|^recovery|^home /i;

export function readPeopleSheet(csv: string): Sheet {
  if (Buffer.byteLength(csv) > MAX_SHEET_BYTES)
    throw new Refusal('too-large', `A file of people may have ${MAX_SHEET_BYTES / 2 ** 20} MB.`, {
      reason: 'file-too-large',
      limit: MAX_SHEET_BYTES,
    });
  const { line, delimiter, headings, records } = readSheet(csv, MAX_SHEET_ROWS, isHeader) ?? refuseHeadless();
  const columns = headings.map(columnOf);
  const nameParts = namePartsIn(headings);
  const twice = columns.find((column, position) => column && columns.indexOf(column) !== position);
  if (twice)
    throw new Refusal('invalid', `Line ${line}: two columns both mean "${twice}". Remove or rename one.`, {
      reason: 'column-twice',
      subject: twice,
    });

  const flags = flagsIn(
    headings,
    records.map(({ record }) => record),
  );
  const isRead = (position: number): boolean =>
    columns[position] !== undefined || nameParts.includes(position) || flags.some((flag) => flag.position === position);
  const unread = [...headings.keys()].filter((position) => headings[position] && !isRead(position));
  const extra = unread.filter((position) => mayBeAttribute(headings[position] ?? ''));
  if (extra.length > MAX_ATTRIBUTES)
    throw new Refusal('too-large', `A file may have ${MAX_ATTRIBUTES} columns of attributes.`, {
      reason: 'too-many-columns',
      limit: MAX_ATTRIBUTES,
    });
  const ignoredColumns = unread.flatMap((position) => (extra.includes(position) ? [] : (headings[position] ?? [])));
  const rows = records.map(({ record, info }): SheetRow => {
    const cells: SheetRow['cells'] = Object.fromEntries(
      columns.flatMap((column, position) => (column ? [[column, tidy(record[position] ?? '', column)]] : [])),
    );
    cells.name ||= tidy(nameParts.map((position) => record[position]).join(' '), 'name');
    const row = { line: info.lines, cells, attributes: extra.map((position) => tidyCell(record[position] ?? '')) };
    if (!record.slice(headings.length).some(Boolean)) return { ...row, ...activityOf(record, flags) };
    return {
      ...row,
      problem: `It has more cells than the header. Put quotes around a cell that holds "${delimiter}".`,
    };
  });
  if (rows.length > MAX_SHEET_ROWS)
    throw new Refusal('too-large', `A file may hold ${MAX_SHEET_ROWS} people.`, {
      reason: 'too-many-rows',
      limit: MAX_SHEET_ROWS,
    });
  return {
    line,
    rows,
    delimiter,
    attributes: extra.map((position) => tidyCell(headings[position] ?? '')),
    ignoredColumns,
  };
}

type Flag = { position: number; heading: string; isBlocking: boolean };

/** The columns that say whether someone is active. A "Status" that never does so is about something else. */
function flagsIn(headings: string[], records: string[][]): Flag[] {
  return headings.flatMap((heading, position) => {
    const name = plainHeading(heading);
    const isBlocking = BLOCKING.includes(name);
    if (!isBlocking && !ENABLING.includes(name) && columnOf(heading) !== 'active') return [];
    const isTelling = ({ [position]: cell = '' }: string[]): boolean => YES.test(cell) || NO.test(cell);
    return name === 'status' && !records.some(isTelling) ? [] : [{ position, heading, isBlocking }];
  });
}

function activityOf(record: string[], flags: Flag[]): Pick<SheetRow, 'active' | 'badCell'> {
  let active: boolean | undefined;
  for (const { position, heading, isBlocking } of flags) {
    const cell = tidy(record[position] ?? '', 'active');
    if (cell === '') continue;
    // Under "Suspended", the word "active" or "suspended" could be read either way.
    const isClear = (YES.test(cell) || NO.test(cell)) && !(isBlocking && /(ive|ed|职)$/i.test(cell));
    if (!isClear) return { badCell: `Write yes or no for ${heading}, not "${cell}".` };
    active = (active ?? true) && YES.test(cell) !== isBlocking;
  }
  return { active };
}

function mayBeAttribute(heading: string): boolean {
  return heading.startsWith(ATTRIBUTE) || (!SECRET.test(heading) && plainHeading(heading) !== '');
}

/** The attribute that a heading means: one in use, or else "Approval limit" as `approvalLimit`, which an expression can name. */
export function attributeOf(heading: string, inUse: string[]): string {
  if (heading.startsWith(ATTRIBUTE)) return heading.slice(ATTRIBUTE.length);
  const known = inUse.includes(heading) ? heading : inUse.find((name) => plainHeading(name) === plainHeading(heading));
  const [first = '', ...rest] = heading.replace(/\[.*\]/, '').match(/[\p{L}\p{N}_]+/gu) ?? [];
  const lowered = (word: string): string =>
    word === word.toUpperCase() ? word.toLowerCase() : word.charAt(0).toLowerCase() + word.slice(1);
  return known ?? lowered(first) + rest.map((word) => word.charAt(0).toUpperCase() + lowered(word).slice(1)).join('');
}

export function attributesInUse(directory: Directory): string[] {
  return [...new Set([...directory.people.values()].flatMap(({ attributes = {} }) => Object.keys(attributes)))].sort();
}

/** As they are at its first row. */
export function* peopleRows(directory: Directory): Generator<CsvRow> {
  const names = attributesInUse(directory);
  const reserved = [Object.values(HEADINGS), NAME_PARTS, ENABLING, BLOCKING].flat(2);
  const headingOf = (name: string): string =>
    mayBeAttribute(name) && !reserved.includes(plainHeading(name)) && attributeOf(name, []) === name
      ? name
      : ATTRIBUTE + name;
  const people = [...directory.people.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  const roles = people.map(({ id }) => directory.rolesOf(id));
  yield [...OWN_COLUMNS, ...names.map(headingOf)];
  for (const [index, person] of people.entries()) {
    const cells = { ...person, roles: roles[index]?.join('; '), active: person.active ? 'yes' : 'no' };
    const attributes = new Map(Object.entries(person.attributes ?? {}));
    yield [...OWN_COLUMNS.map((column) => cells[column]), ...names.map((name) => attributes.get(name))];
  }
}

function tidy(cell: string, column: Column): string {
  return tidyCell(column === 'roles' ? cell.replaceAll('\n', ';') : cell);
}

function columnOf(heading: string): Column | undefined {
  return COLUMNS.find((column) => HEADINGS[column].includes(plainHeading(heading)));
}

/** The positions of both parts, or none. */
function namePartsIn(headings: string[]): number[] {
  const positions = NAME_PARTS.map((part) => headings.findIndex((heading) => part.includes(plainHeading(heading))));
  return positions.includes(-1) ? [] : positions;
}

function isHeader(headings: string[]): boolean {
  const columns = headings.map(columnOf);
  const hasName = columns.includes('name') || namePartsIn(headings).length > 0;
  return hasName && columns.some((column) => column === 'id' || column === 'email' || column === 'principal');
}

function refuseHeadless(): never {
  throw new Refusal(
    'invalid',
    `No header row was found. It needs "name" (or "first name" and "last name"), and "id" or "email". It may also have: ${OWN_COLUMNS.slice(3).join(', ')}.`,
    { reason: 'no-header' },
  );
}
