import { ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { ImportPreview } from '@/lib/contract/clusters';
import { ComparisonCard } from '../clusters/comparison';
import { FileList, InventoryFindings, toleranceSentence } from '../clusters/report';
import { TopologyView } from '../plan/topology';
import { Button } from '../ui/button';
import { Card, Disclosure, Empty, Loading } from '../ui/layout';
import { ErrorNotice, Notice, ProblemList } from '../ui/notice';
import type { ImportState } from './use-import';

function Result({ preview: { result, problems, skipped } }: { preview: ImportPreview }): ReactNode {
  if (problems.length > 0) {
    return (
      <Notice tone="bad" role="alert" title="This inventory cannot be read.">
        <ProblemList problems={problems} />
      </Notice>
    );
  }
  if (!result) {
    return <Notice tone="info" title="These files hold several inventories. Choose one." />;
  }
  const { report, files, comparison } = result;
  return (
    <>
      {comparison && <ComparisonCard comparison={comparison} title="What these files change" />}
      <Card title="Preview" aside={count(report.hosts.length, 'host')} flush>
        <TopologyView topology={report.topology} />
        <div className="flex flex-col gap-2 border-t px-4 py-3">
          <p>{toleranceSentence(report.etcd)}</p>
          <Disclosure summary={`${count(files.length, 'file')} to import`}>
            <FileList files={files} />
          </Disclosure>
          {skipped.length > 0 && (
            <Disclosure
              summary={`${count(skipped.length, 'file')} left out: credentials/ and artifacts/ are never imported`}
            >
              <FileList files={skipped} />
            </Disclosure>
          )}
        </div>
      </Card>
      <InventoryFindings report={report} />
    </>
  );
}

export function Preview({
  state: { preview, reading, error, retry },
}: {
  state: ImportState;
}): ReactNode {
  if (error) {
    return (
      <div className="flex flex-col gap-2">
        <ErrorNotice error={error} />
        <Button className="self-start" onClick={retry}>
          Try again
        </Button>
      </div>
    );
  }
  if (preview) {
    return (
      <div aria-busy={reading} className="flex flex-col gap-4 aria-busy:opacity-60">
        <Result preview={preview} />
      </div>
    );
  }
  return (
    <Card flush>
      {reading ? (
        <Loading>Reading the inventory…</Loading>
      ) : (
        <Empty icon={ScanSearch} title="The preview appears here">
          You see the hosts, their roles and any findings before anything is saved.
        </Empty>
      )}
    </Card>
  );
}
