import type { ReactNode } from 'react';

export function Mono({ children }: { children: ReactNode }): ReactNode {
  return <code className="font-mono text-[0.93em] wrap-anywhere">{children}</code>;
}

/** The core's sentences, in which `backticks` mark code. Everything stays text. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code
        key={index}
        className="bg-ink/6 inline-block max-w-full rounded px-1 font-mono text-[0.93em] leading-snug wrap-anywhere"
      >
        {part}
      </code>
    ),
  );
}

export function Location({ file, line }: { file: string; line?: number | null }): ReactNode {
  return (
    <span className="font-medium">
      <Mono>{line ? `${file}:${line}` : file}</Mono>
    </span>
  );
}

export function Sentences({ items }: { items: string[] }): ReactNode {
  return (
    <ul className="marker:text-muted flex list-disc flex-col gap-1 pl-4">
      {items.map((item, index) => (
        <li key={index}>
          <Prose text={item} />
        </li>
      ))}
    </ul>
  );
}

/** Terms and their values. Rows with no value are left out. */
export function Facts({
  rows,
  stacked,
}: {
  rows: [string, ReactNode][];
  stacked?: boolean;
}): ReactNode {
  const columns = stacked ? '' : 'sm:grid-cols-[6.5rem_minmax(0,1fr)] sm:gap-3';
  return (
    <dl className="flex flex-col gap-1.5">
      {rows
        .filter(([, value]) => value)
        .map(([term, value]) => (
          <div key={term} className={`grid grid-cols-1 ${columns}`}>
            <dt className="text-muted">{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
