import { z } from 'zod';
import type { Work } from '../../../engine/work.ts';
import type { Person } from '../../../kernel/directory.ts';
import type { Core } from '../../core.ts';
import { newConflicts } from '../../people/conflicts.ts';
import type { DirectoryEdit, PersonFields } from '../../people/edit.ts';
import { personFieldsSchema } from '../../people/schemas.ts';
import { type Provisioned, provisionedUsers, signedInAs, withExternalId, withUserName } from '../accounts.ts';
import { CUSTOM, ENTERPRISE, USER } from './attributes.ts';
import { attributesFrom, inScimForm } from './person-attributes.ts';
import { type Collection, type Equality, parseResource, type Resource, refuseTwin } from './resource.ts';

const text = z.string().max(500).nullish();
/** Some providers send "True" and "False". */
const flag = z.union([z.boolean(), z.stringbool()]).nullish();
const nameSchema = z.object({ formatted: text, givenName: text, familyName: text });
const userSchema = z.object({
  userName: z.string().min(1).max(254),
  externalId: text,
  displayName: text,
  name: nameSchema.nullish(),
  emails: z.array(z.object({ value: text, primary: flag })).nullish(),
  preferredLanguage: text,
  active: flag,
  title: z.unknown().optional(),
  [CUSTOM]: z.unknown().optional(),
  [ENTERPRISE]: z
    .looseObject({ department: text, manager: z.union([z.string(), z.object({ value: text })]).nullish() })
    .nullish(),
});
type User = z.output<typeof userSchema>;

export function scimUsers(core: Core): Collection {
  const { directory, tokens } = core;
  const collection = provisionedUsers(core);
  const present = (person?: Person): Resource[] =>
    person && !collection.get(person.id)?.isRemoved ? [resourceOf(person, collection.get(person.id))] : [];

  /** Otherwise the provider would add a twin, and one day deactivate the twin while the person keeps their access. */
  const addedByHand = (user: User): string | undefined => {
    const [person, rival] = directory
      .withAddress(addressOf(user) ?? user.userName)
      .filter(({ id }) => !collection.get(id));
    return rival ? undefined : person?.id;
  };

  /** Their sign-on account is tied to the old person for good. Nothing that this person once might do comes back. */
  const rehire = (work: Work, edit: DirectoryEdit, { externalId }: User): string | undefined => {
    const id = (externalId ? withExternalId(core, externalId) : []).find((one) => collection.get(one)?.isRemoved);
    if (id === undefined) return undefined;
    edit.putPerson(id, { ...directory.requirePerson(id), active: true, admin: false });
    for (const role of directory.rolesOf(id)) edit.setMembership(role, id, false);
    for (const token of tokens.of(id)) tokens.revoke(work, id, token.id);
    return id;
  };

  /** A leaver loses every way in, also as a second person whom a sign-in made of them. */
  const shutOutTwins = (edit: DirectoryEdit, id: string, names: Parameters<typeof signedInAs>[1]): void => {
    for (const twin of signedInAs(core, names, 'claimed'))
      if (twin !== id) edit.putPerson(twin, { ...directory.requirePerson(twin), active: false });
  };

  /** Providers name a manager by our id, or by whatever they hold in that field. */
  const managerNamed = (name: string): string => {
    if (directory.withId(name).length > 0) return directory.idOf(name);
    const id = [...withExternalId(core, name), ...withUserName(core, name)].find(
      (one) => !collection.get(one)?.isRemoved,
    );
    return id ?? directory.withAddress(name)[0]?.id ?? name;
  };

  /** A provider looks each person up before it adds them. */
  const candidatesFor = ([attribute, value]: Equality = ['', '']): (Person | undefined)[] => {
    const peopleOf = (ids: readonly string[]): (Person | undefined)[] => ids.map((id) => directory.person(id));
    if (attribute === 'externalId') return peopleOf(withExternalId(core, value));
    if (attribute === 'userName')
      return [...new Set([...peopleOf(withUserName(core, value)), ...directory.withId(value)])];
    return [...directory.people.values()];
  };

  const users: Collection = {
    type: 'User',
    schema: USER,
    all: (wanted) => candidatesFor(wanted).flatMap(present),
    find: (id) => present(directory.person(id))[0],
    save(edit, work, known, given) {
      const user = parseResource(userSchema, given);
      const provisioned: Provisioned = {
        userName: user.userName,
        externalId: user.externalId ?? undefined,
        name: user.name ?? undefined,
      };
      const names = { ...provisioned, email: addressOf(user) };
      const signedIn = (): string | undefined =>
        signedInAs(core, names, 'verified').find((id) => directory.person(id)?.active);
      const found = known ?? rehire(work, edit, user) ?? signedIn() ?? addedByHand(user);
      refuseTwin(users, found, 'userName', user.userName);
      const id = found ?? edit.freeId(user.userName);
      const before = directory.person(id);
      const fields = fieldsOf(user, before, collection.get(id));
      [fields.attributes, provisioned.attributes] = attributesFrom(
        user,
        before?.attributes,
        collection.get(id)?.attributes,
      );
      fields.manager &&= managerNamed(fields.manager);
      if (fields.active === false && before?.active) {
        // A loop of managers is refused, and must not take a deactivation with it.
        if (newConflicts(directory, new Map([[id, { ...fields, id, active: false }]])).length > 0)
          fields.manager = before.manager;
        shutOutTwins(edit, id, names);
      }
      collection.set(work, id, provisioned);
      return resourceOf(edit.putPerson(id, fields), provisioned);
    },
    remove(edit, work, id) {
      const person = directory.requirePerson(id);
      const { userName = id, externalId } = collection.get(id) ?? {};
      edit.putPerson(id, { ...person, active: false });
      if (person.active) shutOutTwins(edit, id, { userName, externalId, email: person.email });
      for (const role of directory.rolesOf(id)) edit.setMembership(role, id, false);
      collection.set(work, id, { userName: id, externalId, isRemoved: true });
    },
  };
  return users;
}

function addressOf({ emails }: User): string | undefined {
  return (emails?.findLast(({ primary }) => primary) ?? emails?.[0])?.value ?? undefined;
}

function fullNameOf(name: User['name']): string {
  return name?.formatted || [name?.givenName, name?.familyName].filter(Boolean).join(' ');
}

/** A detail that we cannot use is left out, since it must not stop a deactivation that comes with it. */
function fieldsOf(user: User, before?: Person, provisioned?: Provisioned): PersonFields {
  // Many providers know nothing of managers and departments, which then come from a spreadsheet.
  const { department, manager } = user[ENTERPRISE] ?? before ?? {};
  // A display name that only repeats the old name's parts follows a change in them.
  const displayName = user.displayName === fullNameOf(provisioned?.name) ? undefined : user.displayName;
  const { shape } = personFieldsSchema;
  return {
    name:
      shape.name.safeParse(displayName || fullNameOf(user.name)).data ??
      before?.name ??
      parseResource(shape.name, user.userName),
    email: shape.email.safeParse(addressOf(user)).data,
    language: shape.language.safeParse(user.preferredLanguage?.replace('_', '-')).data,
    department: shape.department.safeParse(department).data,
    manager: shape.manager.safeParse(typeof manager === 'string' ? manager : manager?.value).data,
    active: user.active ?? undefined,
  };
}

function resourceOf(person: Person, provisioned?: Provisioned): Resource {
  const { title, enterprise, custom } = inScimForm(person.attributes);
  return {
    schemas: custom ? [USER, ENTERPRISE, CUSTOM] : [USER, ENTERPRISE],
    id: person.id,
    externalId: provisioned?.externalId,
    userName: provisioned?.userName ?? person.id,
    displayName: person.name,
    name: provisioned?.name,
    emails: person.email ? [{ value: person.email, type: 'work', primary: true }] : [],
    preferredLanguage: person.language,
    active: person.active,
    title,
    [CUSTOM]: custom,
    [ENTERPRISE]: {
      ...enterprise,
      department: person.department,
      manager: person.manager && { value: person.manager },
    },
  };
}
