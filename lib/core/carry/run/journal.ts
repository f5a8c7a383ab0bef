import * as z from 'zod';
import {
  InputError,
  journalHeaderSchema,
  runReportSchema,
  type JournalHeader,
  type RunReport,
} from '../../model';

export interface Journal {
  header: JournalHeader;
  reports: RunReport[];
  /** The last line was cut off as it was written, and is left out. */
  torn: boolean;
}

const lineSchema = z.looseObject({
  type: z.unknown().optional(),
  outputBase64: z.string().optional(),
});

export function journalLine(entry: JournalHeader | RunReport): string {
  return `${JSON.stringify(entry)}\n`;
}

function fault(line: number, cause: string): InputError {
  return new InputError({ cause: `Line ${line} of the journal ${cause}.` });
}

function parseLine(text: string): z.infer<typeof lineSchema> | undefined {
  try {
    return lineSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A shell script cannot write JSON strings safely, so it may give its output in Base64. */
function decoded(base64: string, line: number): string {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    throw fault(line, 'holds an outputBase64 that is not Base64');
  }
}

function readHeader(text: string): JournalHeader {
  const fields = parseLine(text);
  const header = journalHeaderSchema.safeParse(fields);
  if (header.success) return header.data;
  const isNewer = fields?.journal === 'quorate-run' && Number(fields.formatVersion) > 1;
  throw new InputError({
    cause: isNewer
      ? 'This journal was written by a newer Quorate. Upgrade this one to read it.'
      : 'This is not a run’s journal. Give the file that quorate run or run.sh wrote.',
  });
}

/** Lines whose type starts with `local-` are the writer's own, and are passed over. */
export function readJournal(text: string): Journal {
  const lines = text.replace(/^\ufeff/, '').split('\n');
  const header = readHeader(lines[0]!);
  const reports: RunReport[] = [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 || line.trim() === '') continue;
    const fields = parseLine(line);
    if (!fields && index === lines.length - 1) return { header, reports, torn: true };
    if (!fields) throw fault(index + 1, 'is damaged: it is not a JSON object');
    if (String(fields.type).startsWith('local-')) continue;

    const { outputBase64 } = fields;
    const output = outputBase64 === undefined ? fields.output : decoded(outputBase64, index + 1);
    const report = runReportSchema.safeParse({ ...fields, output });
    if (!report.success) {
      const [{ path, message }] = report.error.issues as [z.core.$ZodIssue];
      throw fault(index + 1, `is not an event (${path.join('.')}: ${message})`);
    }
    reports.push(report.data);
  }
  return { header, reports, torn: false };
}
