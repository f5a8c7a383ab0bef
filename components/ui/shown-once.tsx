import type { ReactNode } from 'react';
import { CodeBlock } from './code';
import { Notice } from './notice';

interface ShownOnceProps {
  title: string;
  caption: string;
  secret: string;
  children?: ReactNode;
}

/** A token, link or signing secret that the server will not give out again. */
export function ShownOnce({ title, caption, secret, children }: ShownOnceProps): ReactNode {
  return (
    <Notice tone="good" role="status" title={title}>
      <p>Copy it now, as it is not shown again. {children}</p>
      <CodeBlock caption={caption} text={secret}>
        {secret}
      </CodeBlock>
    </Notice>
  );
}
