// `kubectl get -o json` would print each pod's environment. The collect script asks for chosen
// fields instead, as one JSON array an object, and the reader puts the object together again.

/** `text` is a string with no quotes in it; `json` is a mapping or a list, taken whole. */
type Shape = 'text' | 'json' | [Shape] | { [field: string]: Shape };

const CONTAINERS: Shape = [{ restartPolicy: 'text', resources: 'json' }];

const SHAPES = {
  Pod: {
    metadata: {
      namespace: 'text',
      name: 'text',
      deletionTimestamp: 'text',
      labels: 'json',
      ownerReferences: 'json',
    },
    spec: {
      nodeName: 'text',
      nodeSelector: 'json',
      affinity: { nodeAffinity: 'json' },
      tolerations: 'json',
      overhead: 'json',
      resources: 'json',
      containers: CONTAINERS,
      initContainers: CONTAINERS,
      volumes: [
        { name: 'text', emptyDir: 'json', hostPath: 'json', persistentVolumeClaim: 'json' },
      ],
    },
    status: { phase: 'text', conditions: [{ type: 'text', status: 'text' }] },
  },
  PersistentVolume: {
    metadata: { name: 'text' },
    spec: { claimRef: 'json', nodeAffinity: 'json', local: 'json', hostPath: 'json' },
    status: { phase: 'text' },
  },
  VolumeAttachment: {
    metadata: { name: 'text' },
    spec: { nodeName: 'text', source: { persistentVolumeName: 'text' } },
  },
  ApiServer: { spec: { nodeName: 'text', containers: [{ command: 'json' }] } },
} satisfies Record<string, Shape>;
export type RowKind = keyof typeof SHAPES;

/**
 * Scripts in cron jobs outlive releases. A field may be added at the end of a mapping, where older
 * rows lack it; any other change to a shape needs a new mark, and the old kept.
 */
const MARK = 'quorate1';

function templateOf(shape: Shape, path: string): string {
  if (shape === 'text') return `"{${path}}"`;
  // A missing field prints as nothing, so each value sits in a list, and each list ends in a 0.
  if (shape === 'json') return `[{${path}}]`;
  if (Array.isArray(shape)) return `[{range ${path}[*]}${templateOf(shape[0], '')},{end}0]`;
  const fields = Object.entries(shape).map(([name, field]) => templateOf(field, `${path}.${name}`));
  return `[${fields.join(',')}]`;
}

/** For `kubectl get -o jsonpath=`. */
export function rowTemplate(kind: RowKind): string {
  return `{range .items[*]}["${MARK}","${kind}",${templateOf(SHAPES[kind], '')}]{"\\n"}{end}`;
}

function rebuild(shape: Shape, value: unknown): unknown {
  if (shape === 'text') return value || undefined;
  if (!Array.isArray(value)) return undefined;
  if (shape === 'json') return value[0];
  if (Array.isArray(shape)) return value.slice(0, -1).map((item) => rebuild(shape[0], item));
  return Object.fromEntries(
    Object.entries(shape).map(([name, field], index) => [name, rebuild(field, value[index])]),
  );
}

export function isRow(line: string): boolean {
  return line.startsWith(`["${MARK}",`);
}

/** Undefined where the row is damaged. */
export function objectOfRow(line: string): object | undefined {
  try {
    const [, kind, fields] = JSON.parse(line) as [string, RowKind, unknown];
    return Object.hasOwn(SHAPES, kind)
      ? { kind, ...(rebuild(SHAPES[kind], fields) as object) }
      : undefined;
  } catch {
    return undefined;
  }
}
