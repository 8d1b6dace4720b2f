/** While away, from `from` until just before `until` (ms since 1970), `substitute` acts for this person. */
export type Absence = { substitute: string; from: number; until: number };

export type Person = {
  id: string;
  name: string;
  email?: string;
  manager?: string;
  department?: string;
  language?: string;
  active: boolean;
  admin: boolean;
  absences: Absence[];
  attributes?: Attributes;
};

export type Attributes = Record<string, string | number | boolean>;

/** A lookup table without its rows. */
export type TableShape = { key: string; columns: string[] };

export type Weekday = 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun';

export type Calendar = {
  timeZone: string;
  /** The working periods of a working day, such as `{from: "09:00", to: "12:00"}`. */
  hours: { from: string; to: string }[];
  weekdays: Weekday[];
  /** ISO dates that are free although they fall on a working weekday. */
  holidays: string[];
  /** ISO dates that are worked although they fall on a free weekday. */
  makeUpDays: string[];
};

/** The organisation as it is inside the current transaction. */
export interface DirectoryView {
  /** If it has one, all its answers stay the same for as long as this does. */
  readonly revision?: number;
  person(id: string): Person | undefined;
  /** In their numbered order, inactive people included. Undefined for a role that does not exist. */
  members(role: string): readonly string[] | undefined;
  rolesOf(person: string): readonly string[];
  /** Other accounts with this one's id in other letters, or its address. Only a database from 0.1.0 has any. */
  twinsOf?(person: string): readonly string[];
  /** The ids of the active ones. */
  administrators?(): readonly string[];
  /** For hints about a misspelt role. */
  roleNames?(): string[];
  calendar(name: string): Calendar | undefined;
  table?(name: string): TableShape | undefined;
  row?(table: string, key: string): Attributes | undefined;
  connectionNames?(): string[];
}

/** Who is asking. The administrator token has the id `@admin`, which no person can have. */
export type Caller = {
  id: string;
  admin: boolean;
  /** Someone else who made the credential in use, or one that it was made with. They could be the one acting. */
  issuedBy?: string;
  /** The test kit acts in their name, and nobody is signed in. */
  isPlayed?: true;
  /** They own the process of the instance at hand. The engine says so, for that one call. */
  isOwner?: true;
};

/** Stands for whoever is in a role at the moment of reading, where a person's id could stand. No id starts with @. */
export function roleAudience(role: string, department?: string): string {
  return `@role ${JSON.stringify(department === undefined ? [role] : [role, department])}`;
}

/** Every name under which a person may have been let in to read something. */
export function audiencesWith(person: string, directory: DirectoryView): string[] {
  const department = directory.person(person)?.department;
  const roles = directory.rolesOf(person);
  return [
    person,
    ...roles.map((role) => roleAudience(role)),
    ...(department ? roles.map((role) => roleAudience(role, department)) : []),
  ];
}

/** What a `watch` wait can follow. A change to a person also touches each role that they are in. */
export const topics = {
  role: (name: string): string => `role:${name}`,
  /** As `role`, but not touched by newcomers who have no absences. */
  roleExceptNewcomers: (name: string): string => `role-except-newcomers:${name}`,
  person: (id: string): string => `person:${id}`,
  table: (name: string): string => `table:${name}`,
  calendar: (name: string): string => `calendar:${name}`,
};

export function mayMend({ admin, isOwner }: Caller): boolean {
  return admin || isOwner === true;
}
