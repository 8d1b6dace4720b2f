import { z } from 'zod';
import type { JsonObject } from '../kernel/json.ts';

/** The body was parsed from JSON, so its values need no second look. */
export const jsonObject = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject, JsonObject>;

/** An offset can carry a time into a year that could not be sent back with four digits. */
export const timestamp = z.iso
  .datetime({ offset: true, abort: true })
  .refine((text) => /^\d/.test(new Date(text).toISOString()), 'must be in the years 0 to 9999 in UTC');

export { isoTime } from '../kernel/iso-time.ts';
