import * as z from 'zod';
import {
  nodeTermsSchema,
  requirementSchema,
  taintSchema,
  type AttachmentFact,
  type BudgetFact,
  type NodeFact,
  type VolumeFact,
} from '../../model';
import { normalAddress } from '../endpoints';
import {
  conditionsSchema,
  labelsSchema,
  namedSchema,
  plainVersion,
  readyStatus,
  resourcesSchema,
  unlessEmpty,
} from './kube-fields';

const NODE_STATES: Partial<Record<string, NodeFact['state']>> = {
  True: 'ready',
  Unknown: 'silent',
};
const ROLE_LABELS = ['control-plane', 'master'].map((role) => `node-role.kubernetes.io/${role}`);

export const nodeSchema = z
  .object({
    metadata: namedSchema.extend({ labels: labelsSchema }),
    spec: z
      .object({ unschedulable: z.boolean().optional(), taints: z.array(taintSchema).optional() })
      .default({}),
    status: z.object({
      conditions: conditionsSchema,
      addresses: z.array(z.object({ type: z.string(), address: z.string() })).default([]),
      allocatable: resourcesSchema,
      nodeInfo: z.object({
        kubeletVersion: z.string(),
        osImage: z.string().optional(),
        containerRuntimeVersion: z.string().optional(),
      }),
    }),
  })
  .transform(({ metadata: { name, labels }, spec, status }): NodeFact => {
    const addresses = status.addresses.filter(({ type }) => type.endsWith('IP'));
    const { osImage, containerRuntimeVersion } = status.nodeInfo;
    return {
      name,
      state: NODE_STATES[readyStatus(status.conditions) ?? ''] ?? 'not-ready',
      cordoned: spec.unschedulable ?? false,
      controlPlane: ROLE_LABELS.some((label) => label in labels),
      version: plainVersion(status.nodeInfo.kubeletVersion),
      ...unlessEmpty(
        'addresses',
        addresses.map(({ address }) => normalAddress(address)),
      ),
      ...(osImage && { os: osImage }),
      ...(containerRuntimeVersion && { runtime: containerRuntimeVersion.split(':')[0] }),
      scheduling: { labels, taints: spec.taints ?? [], allocatable: status.allocatable },
    };
  });

export const budgetSchema = z
  .object({
    apiVersion: z.string().optional(),
    metadata: namedSchema.extend({ namespace: z.string(), generation: z.number().default(0) }),
    spec: z.object({
      selector: z
        .object({
          matchLabels: labelsSchema,
          matchExpressions: z.array(requirementSchema).default([]),
        })
        .nullish(),
      unhealthyPodEvictionPolicy: z.string().optional(),
    }),
    status: z.object({
      disruptionsAllowed: z.number(),
      currentHealthy: z.number().default(0),
      desiredHealthy: z.number().default(0),
      observedGeneration: z.number().default(0),
    }),
  })
  .transform(({ apiVersion, metadata, spec, status }): BudgetFact => {
    const labels = Object.entries(spec.selector?.matchLabels ?? {});
    const requirements = [
      ...labels.map(([key, value]) => ({ key, operator: 'In', values: [value] })),
      ...(spec.selector?.matchExpressions ?? []),
    ];
    const selectsNothing =
      !spec.selector || (apiVersion === 'policy/v1beta1' && requirements.length === 0);
    const isMet = status.desiredHealthy > 0 && status.currentHealthy >= status.desiredHealthy;
    return {
      namespace: metadata.namespace,
      name: metadata.name,
      selector: selectsNothing ? null : requirements,
      // The eviction API refuses while the controller has not caught up with an edit.
      allowed: status.observedGeneration < metadata.generation ? 0 : status.disruptionsAllowed,
      letsUnreadyGo: isMet || spec.unhealthyPodEvictionPolicy === 'AlwaysAllow',
    };
  });

/** In these phases `claimRef` names a deleted claim, whose name a new one may have taken. */
const CLAIM_IS_GONE = ['Released', 'Failed'];

export const volumeSchema = z
  .object({
    metadata: namedSchema,
    spec: z.object({
      claimRef: namedSchema.extend({ namespace: z.string() }).optional(),
      nodeAffinity: z
        .object({ required: z.object({ nodeSelectorTerms: nodeTermsSchema }).optional() })
        .optional(),
      local: z.object({}).optional(),
      hostPath: z.object({}).optional(),
    }),
    status: z.object({ phase: z.string().optional() }).optional(),
  })
  .transform(({ metadata, spec, status }): VolumeFact => ({
    name: metadata.name,
    ...(spec.claimRef &&
      !CLAIM_IS_GONE.includes(status?.phase ?? '') && {
        claim: `${spec.claimRef.namespace}/${spec.claimRef.name}`,
      }),
    ...unlessEmpty('nodeTerms', spec.nodeAffinity?.required?.nodeSelectorTerms),
    onNodeDisk: Boolean(spec.local ?? spec.hostPath),
  }));

export const attachmentSchema = z
  .object({
    metadata: namedSchema,
    spec: z.object({
      nodeName: z.string(),
      source: z.object({ persistentVolumeName: z.string().optional() }),
    }),
  })
  .transform(({ metadata: { name }, spec }): AttachmentFact => ({
    name,
    node: spec.nodeName,
    volume: spec.source.persistentVolumeName ?? name,
  }));
