import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { MAX_SHEET_BODY_BYTES, MAX_SHEET_BYTES } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { writeSheet } from '../../services/sheets.ts';

/** What the routes that take or give a spreadsheet share. */

export const sheetFindings = z.array(
  z.object({ line: z.number(), message: z.string(), reason: z.string(), subject: z.string().optional() }),
);
export const findingsShape = {
  problems: sheetFindings.describe('With any of these, the file must not be used.'),
  notes: sheetFindings,
};
export const upload = { bodyLimit: MAX_SHEET_BODY_BYTES };
export const fileSchema = z.string().describe('A CSV file in UTF-8, or an .xlsx workbook, in base64.');
export const csvResponse = {
  200: { description: 'CSV', content: { 'text/csv': { schema: z.any().meta({ type: 'string' }) } } },
};

export function bytesOf(base64: string): Uint8Array {
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.length <= MAX_SHEET_BYTES) return bytes;
  throw new Refusal('too-large', `A file may have ${MAX_SHEET_BYTES / 2 ** 20} MB.`, {
    reason: 'file-too-large',
    limit: MAX_SHEET_BYTES,
  });
}

export function asCsvDownload(reply: FastifyReply, rows: Parameters<typeof writeSheet>[0], name?: string): Readable {
  reply
    .type('text/csv; charset=utf-8')
    .header('content-disposition', name ? `attachment; filename="${name}"` : 'attachment');
  return Readable.from(writeSheet(rows));
}
