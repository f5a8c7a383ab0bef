import { parse, YAMLError } from 'yaml';
import * as z from 'zod';
import type { EvidenceKind, Sighting } from '../../model';
import { cutShort } from './faults';

export function parseYaml(text: string, kind?: EvidenceKind): unknown {
  try {
    return parse(text, { logLevel: 'error', uniqueKeys: false, maxAliasCount: 0 });
  } catch (error) {
    if (!(error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    // The parser's own message quotes the text, which may hold a secret.
    throw cutShort(kind, 'it is not valid YAML');
  }
}

/** cluster-info's kubeconfig has no users; one that has is somebody's own. */
const publicKubeconfigSchema = z.object({
  clusters: z.tuple([z.object({ cluster: z.object({ server: z.string() }) })]),
  users: z.array(z.never()).nullish(),
});

const clusterConfigurationSchema = z.object({
  kind: z.literal('ClusterConfiguration'),
  controlPlaneEndpoint: z.string().optional(),
  etcd: z.object({ external: z.object({ endpoints: z.array(z.string()) }).optional() }).optional(),
});

const configMapSchema = z.object({
  metadata: z.object({ name: z.enum(['cluster-info', 'kubeadm-config']) }),
  data: z.record(z.string(), z.string()),
});

function readContent(json: unknown): Sighting | undefined {
  const kubeconfig = publicKubeconfigSchema.safeParse(json).data;
  if (kubeconfig) return { kind: 'cluster-info', server: kubeconfig.clusters[0].cluster.server };
  const kubeadm = clusterConfigurationSchema.safeParse(json).data;
  return (
    kubeadm && {
      kind: 'kubeadm-config',
      controlPlaneEndpoint: kubeadm.controlPlaneEndpoint,
      etcdEndpoints: kubeadm.etcd?.external?.endpoints ?? [],
    }
  );
}

/** Reads the cluster-info or kubeadm-config ConfigMap, or the document that it holds. */
export function readKubeConfig(json: unknown): Sighting | undefined {
  const configMap = configMapSchema.safeParse(json).data;
  if (!configMap) return readContent(json);
  const kind = configMap.metadata.name;
  const text = configMap.data[kind === 'cluster-info' ? 'kubeconfig' : 'ClusterConfiguration'];
  return readContent(parseYaml(text ?? '', kind));
}
