'use client';

import { Check, Copy } from 'lucide-react';
import { useRef, useState, type ReactNode, type RefObject } from 'react';
import { IconButton } from './button';

const COPIED_MS = 2_000;
/** Nobody reads a longer command word by word, and each word costs an element. */
const LONGEST_WITH_WHOLE_WORDS = 5_000;

interface CodeBlockProps {
  /** Says where the command runs, or which file this is. */
  caption: ReactNode;
  text: string;
  /** The text with marks, such as a diff's colours. */
  children?: ReactNode;
}

/** A browser would otherwise end a line between `--` and the flag's name. */
function wholeWords(text: string): ReactNode {
  if (text.length > LONGEST_WITH_WHOLE_WORDS) return text;
  return text.split(/(\S*-\S*)/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="inline-block max-w-full">
        {part}
      </span>
    ),
  );
}

interface CopyButtonProps {
  text: string;
  block: RefObject<HTMLPreElement | null>;
}

function CopyButton({ text, block }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // There is no clipboard API over plain HTTP. If this fails too, the text stays selected.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      if (!document.execCommand('copy')) return;
    }
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }

  return (
    <>
      <span role="status">{copied && 'Copied'}</span>
      <IconButton icon={copied ? Check : Copy} label="Copy" onClick={copy} />
    </>
  );
}

/** A command in as little height as it can have, with the machine that it runs on beside it. */
export function CodeLine({ place, text }: { place: string; text: string }): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className="bg-sunken text-muted flex min-w-0 items-center gap-x-2 rounded-md pl-2 text-xs max-sm:flex-wrap">
      <pre
        ref={block}
        className="text-ink min-w-0 flex-1 py-0.5 font-mono leading-4 wrap-anywhere whitespace-pre-wrap max-sm:order-last max-sm:basis-full max-sm:pr-2 max-sm:pb-1.5"
      >
        {wholeWords(text)}
      </pre>
      <span className="wrap-anywhere max-sm:flex-1 sm:max-w-40">{place}</span>
      <CopyButton text={text} block={block} />
    </div>
  );
}

/** Wraps and never truncates. Copying gives the exact text. */
export function CodeBlock({ caption, text, children }: CodeBlockProps): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className="bg-sunken min-w-0 rounded-md border">
      <div className="text-muted flex items-center gap-2 border-b pl-3 text-xs">
        <span className="min-w-0 flex-1 py-1">{caption}</span>
        <CopyButton text={text} block={block} />
      </div>
      <pre
        ref={block}
        className="px-3 py-2 font-mono text-[12.5px] leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {children ?? wholeWords(text)}
      </pre>
    </div>
  );
}

function lineClass(line: string): string {
  if (/^(--- |\+\+\+ |@@|diff |new file|deleted file)/.test(line)) return 'text-muted';
  if (line.startsWith('+')) return 'bg-good-soft text-good';
  return line.startsWith('-') ? 'bg-bad-soft text-bad' : '';
}

/** Neighbouring lines of one colour share an element: a patch may add 50,000 hosts. */
function stretchesOf(patch: string): { className: string; text: string }[] {
  const stretches: ReturnType<typeof stretchesOf> = [];
  for (const text of patch.split(/(?<=\n)/)) {
    const className = lineClass(text);
    const last = stretches.at(-1);
    if (last?.className === className) last.text += text;
    else stretches.push({ className, text });
  }
  return stretches;
}

export function Diff({ caption, patch }: { caption: ReactNode; patch: string }): ReactNode {
  return (
    <CodeBlock caption={caption} text={patch}>
      {stretchesOf(patch).map(({ className, text }, index) => (
        <span key={index} className={`-mx-3 block px-3 ${className}`}>
          {text}
        </span>
      ))}
    </CodeBlock>
  );
}
