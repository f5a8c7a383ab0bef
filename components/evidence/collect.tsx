'use client';

import { Download } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { useInBrowser } from '@/lib/client/hooks';
import { buttonClass } from '../ui/button';
import { CodeBlock } from '../ui/code';
import { Card, Disclosure } from '../ui/layout';
import { Mono } from '../ui/text';

const SCRIPT = '/usr/local/sbin/quorate-collect';
const HEADER_FILE = '/etc/quorate-token';

/** The token stays in a file, where `ps` cannot show it. */
function cronFile(url: string): string {
  return `*/15 * * * * root sh ${SCRIPT} | curl -fsS -o /dev/null -X POST -T - -H @${HEADER_FILE} -H 'Content-Type: text/plain' '${url}?source=cron'\n`;
}

export function CollectCard({
  clusterId,
  script,
}: {
  clusterId: string;
  script: string;
}): ReactNode {
  const origin = useInBrowser() ? location.origin : '';
  const where = /^# (Run it as root .*):$/m.exec(script)?.[1] ?? 'Run it as root';
  return (
    <Card id="collect" title="Collect all of it with one script">
      <p>
        The script fits this cluster’s etcd type and paths. It only reads, goes on past a failing
        command, and gathers no Secret and no pod environment.
      </p>
      <div>
        <a
          href={apiUrl(`/clusters/${clusterId}/collect-script`)}
          download
          className={buttonClass()}
        >
          <Download />
          Download collect.sh
        </a>
      </div>
      <CodeBlock caption={where} text="sh collect.sh > evidence.txt" />
      <Disclosure summary="Read or copy the script">
        <CodeBlock caption="collect.sh" text={script} />
      </Disclosure>
      <Disclosure summary="Keep it fresh from cron">
        <ol className="marker:text-muted flex list-decimal flex-col gap-1 pl-5">
          <li>
            Save the script as <Mono>{SCRIPT}</Mono>, and again whenever etcd’s hosts change.
          </li>
          <li>
            Make a token for this cluster, with the scope <Mono>evidence</Mono>, on{' '}
            <Link href="/profile" className="link">
              your profile
            </Link>
            . Put the line <Mono>Authorization: Bearer TOKEN</Mono> in <Mono>{HEADER_FILE}</Mono>,
            readable by root alone.
          </li>
        </ol>
        <CodeBlock
          caption="/etc/cron.d/quorate"
          text={cronFile(origin + apiUrl(`/clusters/${clusterId}/evidence`))}
        />
      </Disclosure>
    </Card>
  );
}
