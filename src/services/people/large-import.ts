// How a directory and a plan cross between threads: in parts of JSON, so that the request thread can pause between them.
import { Readable } from 'node:stream';
import { createGunzip, gzipSync } from 'node:zlib';
import { Collection } from '../../engine/collection.ts';
import { withPauses } from '../../engine/pauses.ts';
import type { Caller, Person } from '../../kernel/directory.ts';
import { type Steps, withoutPause } from '../../kernel/steps.ts';
import { Directory, type Role } from './directory.ts';
import { type ImportChanges, type ImportPlan, planImport } from './people-import.ts';
import { readPeopleSheet } from './people-sheet.ts';

const ITEMS_PER_PART = 200;

type Parts = { people: string[]; roles: string[] };

/** `answer` is the plan's JSON but for its last brace, gzipped and in base64, since it may be stored under an Idempotency-Key. */
export type PackedPlan = Pick<ImportPlan, 'problems'> & Parts & { answer: string; rows: number; hasLeavers: boolean };

export function packPlan(csv: string, directory: Directory, actor: Caller): PackedPlan {
  const sheet = readPeopleSheet(csv);
  const plan = planImport(sheet, directory, actor);
  const people = plan.people.map(({ id, fields }) => ({ id, fields }));
  return {
    ...withoutPause(split(people, plan.roles)),
    answer: gzipSync(JSON.stringify(plan).slice(0, -1), { level: 1 }).toString('base64'),
    rows: sheet.rows.length,
    problems: plan.problems,
    hasLeavers: people.some(({ id, fields }) => fields.active === false && directory.person(id)?.active),
  };
}

/** The whole JSON, with a preview's `leavers`. */
export function unpackAnswer(answer: string, leavers?: object[]): Readable {
  async function* chunks(): AsyncGenerator<Buffer | string> {
    yield* createGunzip({ chunkSize: 2 ** 18 }).end(answer, 'base64');
    yield leavers ? `,"leavers":${JSON.stringify(leavers)}}` : '}';
  }
  return Readable.from(chunks());
}

export function changesIn(plan: PackedPlan): Promise<ImportChanges> {
  return withPauses(join<ImportChanges>(plan));
}

/** All that a plan reads of the directory. */
export function snapshotOf({ people, roles }: Directory): Promise<Parts> {
  return withPauses(split([...people.values()], [...roles.values()]));
}

export function planFromSnapshot(csv: string, snapshot: Parts, actor: Caller): PackedPlan {
  const { people, roles } = withoutPause(join<{ people: Person[]; roles: Role[] }>(snapshot));
  const directory = new Directory({ collection: (name) => new Collection(name) });
  for (const person of people) directory.people.load(person.id, person);
  for (const role of roles) directory.roles.load(role.name, role);
  return packPlan(csv, directory, actor);
}

function* split(people: object[], roles: object[]): Steps<Parts> {
  function* partsOf(items: object[]): Steps<string[]> {
    const parts: string[] = [];
    for (let at = 0; at < items.length; at += ITEMS_PER_PART) {
      parts.push(JSON.stringify(items.slice(at, at + ITEMS_PER_PART)));
      yield;
    }
    return parts;
  }
  return { people: yield* partsOf(people), roles: yield* partsOf(roles) };
}

function* join<Whole extends Record<keyof Parts, unknown[]>>({ people, roles }: Parts): Steps<Whole> {
  function* itemsIn(parts: string[]): Steps<unknown[]> {
    const items: unknown[] = [];
    for (const part of parts) {
      items.push(...JSON.parse(part));
      yield;
    }
    return items;
  }
  return { people: yield* itemsIn(people), roles: yield* itemsIn(roles) } as Whole;
}
