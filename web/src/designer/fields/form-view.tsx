import { Box, Stack, Title } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { TextCursorInput } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { derivedBy } from '../../../../src/languages/approval/file/schema.ts';
import type { Schema } from '../../form/schema.ts';
import { defaultsOf, SchemaForm } from '../../form/schema-form.tsx';
import { Section } from '../../ui/page.tsx';
import { EmptyState, Loaded } from '../../ui/states.tsx';
import classes from '../designer.module.css';
import { useEditing } from '../editor/context.ts';
import { FindingList, FindingsHere, isError } from '../editor/findings.tsx';
import { SidePanel } from '../inputs/panel-parts.tsx';
import { fieldsOf } from '../model/fields.ts';
import { Rules } from '../policy/whole-case.tsx';
import { checkFlow } from '../server.ts';
import { FieldList } from './field-list.tsx';
import { FieldPanel } from './field-panel.tsx';
import { useText } from './texts.ts';
import { type Place, useHolder } from './use-holder.ts';

const PREVIEW_PAUSE_MS = 200;

export function FormView({ place, onOpen: setPlace }: { place?: Place; onOpen: (place?: Place) => void }): ReactNode {
  const t = useText();
  const field = useHolder(place?.table).fields.find(({ name }) => name === place?.name);
  return (
    <div className={`${classes.split} ${classes.sideFirst}`}>
      <div className={classes.stage}>
        <Box maw={640} mx="auto" p="md">
          <Section title={t('preview')} hint={t('previewHint')}>
            <Preview />
          </Section>
        </Box>
      </div>
      <SidePanel label={t('panel')} subject={place && JSON.stringify(place)}>
        {field ? (
          <FieldPanel field={field} table={place?.table} onOpen={setPlace} />
        ) : (
          <Stack p="md" gap="xs">
            <Title order={2}>{t('panel')}</Title>
            <FindingsHere at={({ view }) => view === 'form'} named />
            <FieldList onOpen={setPlace} />
            <Rules />
          </Stack>
        )}
      </SidePanel>
    </div>
  );
}

/** The server checks the form inside the smallest of flows, so that a mistake in a step does not hide it. */
function Preview(): ReactNode {
  const t = useText();
  const { flow } = useEditing();
  const { form, computed = {} } = flow;
  const derived = Object.values(flow.steps).flatMap(derivedBy);
  const filledLater = derived.filter((name) => Object.hasOwn(form?.properties ?? {}, name));
  const hideFromInitiator = [...new Set([...(flow.hideFromInitiator ?? []), ...filledLater])];
  const steps = { only: { by: 'initiator', forward: { go: 'end' } } };
  const smallest = { flow: 'preview', form, hideFromInitiator, start: 'only', outcomes: ['end'], steps };
  const [text] = useDebouncedValue(JSON.stringify(smallest), PREVIEW_PAUSE_MS);
  const query = useQuery({
    queryKey: ['designer', 'preview', text],
    queryFn: () => checkFlow(text),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {({ form: shown, diagnostics }) => {
        if (!shown) return <FindingList findings={diagnostics.filter(isError)} />;
        if (Object.keys(shown.properties ?? {}).length > 0)
          return <Sample key={JSON.stringify(shown)} schema={withComputed(shown, Object.keys(computed))} />;
        return <EmptyState icon={TextCursorInput} title={t('empty.title')} hint={t('empty.hint')} />;
      }}
    </Loaded>
  );
}

function withComputed(form: Schema, names: string[]): Schema {
  const fields = fieldsOf(form).map(({ name, schema }) => [
    name,
    names.includes(name) ? { ...schema, computed: true } : schema,
  ]);
  return { ...form, properties: Object.fromEntries(fields) };
}

function Sample({ schema }: { schema: Schema }): ReactNode {
  const [value, setValue] = useState(() => defaultsOf(schema));
  return (
    <div data-own-undo>
      <SchemaForm schema={schema} value={value} onChange={setValue} />
    </div>
  );
}
