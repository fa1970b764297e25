import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { layerAt } from '../../../engines/json/merge.ts';

/** Edits of every free-form block of `install`, drawn from the schemas of the engines' real CRDs. */

export const CONFIG_MAP = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'kubelet', namespace: 'fleet' },
  data: { config: 'maxPods: 250' },
};
const SPARE = { ...CONFIG_MAP, metadata: { name: 'spare', namespace: 'fleet' }, data: { config: 'maxPods: 99' } };
export const MANIFESTS = [CONFIG_MAP, SPARE];

/** A schema says only that these are strings, so values that mean something to an engine are given here. */
const WORDS = {
  name: ['kubelet', 'spare', 'other'],
  kind: ['BareMetalHost', 'ClusterDeployment', 'KlusterletAddonConfig', 'InfraEnv'],
  hibernateAfter: ['1h'],
  pausedUntil: ['false'],
};
WORDS.suppressedManifests = WORDS.extraAnnotations = WORDS.extraLabels = WORDS.kind;
const API_VERSIONS = { BareMetalHost: 'metal3.io/v1alpha1', ClusterDeployment: 'hive.openshift.io/v1' };
const ANNOTATIONS = [
  ...['example.com/note', 'reboot.metal3.io', 'reboot.metal3.io/off', 'hive.openshift.io/delete-after'],
  ...['haproxy-image', 'kubevirt-vm-jsonpatch', 'restart-date'].map((name) => `hypershift.openshift.io/${name}`),
];

export function loadBlocks(folder: string) {
  const specOf = (file) =>
    parse(readFileSync(`${folder}/${file}.yaml`, 'utf8')).spec.versions.find(({ storage }) => storage).schema
      .openAPIV3Schema.properties.spec;
  const instance = specOf('siteconfig.open-cluster-management.io_clusterinstances');
  const strings = { type: 'object', additionalProperties: { type: 'string' } };
  const metadata = { type: 'object', properties: { annotations: strings, labels: strings } };
  return {
    agent: {
      'hostedCluster.spec': specOf('hypershift.openshift.io_hostedclusters'),
      'hostedCluster.metadata': metadata,
      'nodePools.workers': specOf('hypershift.openshift.io_nodepools'),
    },
    aws: {
      'hive.clusterDeployment.spec': specOf('hive.openshift.io_clusterdeployments'),
      'hive.clusterDeployment.metadata': metadata,
      'hive.machinePools.gpu': specOf('hive.openshift.io_machinepools'),
      'hive.machinePools.worker': specOf('hive.openshift.io_machinepools'),
      'hive.machinePool': specOf('hive.openshift.io_machinepools'),
      'hive.installConfig': {
        type: 'object',
        properties: {
          compute: { type: 'array', items: { type: 'object', properties: { replicas: { type: 'integer' } } } },
        },
      },
    },
    ai: {
      'siteconfig.clusterInstance': instance,
      'siteconfig.nodes.w1': instance.properties.nodes.items,
      'siteconfig.nodes[m1.example.com]': instance.properties.nodes.items,
    },
  };
}

export class Editor {
  private readonly random: () => number;

  constructor(random: () => number) {
    this.random = random;
  }

  pick(choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** A merge patch of the spec that sets or removes one field of a block. */
  ofField(block: string, schema, key: string) {
    const value = this.random() < 0.15 ? null : this.value(schema.properties[key], key);
    const other =
      { replicas: ['autoScaling', 'autoscaling'], autoScaling: ['replicas'], autoscaling: ['replicas'] }[key] ?? [];
    return layerAt(`install.${block}`, { ...Object.fromEntries(other.map((name) => [name, null])), [key]: value });
  }

  /** An edit of one of our own fields that stands for machines. */
  ofOurs(variant: string) {
    const absent = (entry) => layerAt(`install.${entry}.state`, 'absent');
    const windows = [{ schedule: this.pick(['0 7 * * 1-5', '0 7 1 5 *', '0 0 * * *']), duration: '12h' }];
    const rewritten = [{ ...CONFIG_MAP, data: this.pick([{ config: 'maxPods: 500' }, {}]) }, SPARE];
    const proxy = { httpProxy: 'http://proxy.example.com:3128' };
    return this.pick(
      {
        agent: [
          absent('nodePools.workers'),
          { install: { manifests: rewritten } },
          { install: { proxy } },
          { state: 'absent' },
        ],
        aws: [absent('hive.machinePools.gpu'), { hibernation: { windows } }, { state: 'absent' }],
        ai: [absent('siteconfig.nodes.w1'), { state: 'absent' }],
      }[variant],
    );
  }

  private value(schema, key: string) {
    if (schema.enum) return this.pick(schema.enum);
    if (schema.type === 'boolean') return this.random() < 0.5;
    if (schema.type === 'integer' || schema['x-kubernetes-int-or-string']) return this.pick([0, 1, 14, 15, 40]);
    if (schema.type === 'array')
      return Array.from({ length: this.pick([0, 1, 1, 2]) }, () => this.value(schema.items, key));
    if (schema.type !== 'object') return this.pick(WORDS[key] ?? ['1h', 'other']);
    if (!schema.properties) {
      const name = this.pick(
        key === 'annotations' || WORDS.kind.includes(key) ? ANNOTATIONS : (WORDS[key] ?? ['other']),
      );
      return { [name]: this.value(schema.additionalProperties ?? {}, name) };
    }
    const keys = [...(schema.required ?? []), this.pick(Object.keys(schema.properties))].filter(Boolean);
    const fields = Object.fromEntries(keys.map((name) => [name, this.value(schema.properties[name], name)]));
    return fields.kind && fields.apiVersion ? { ...fields, apiVersion: API_VERSIONS[fields.kind] ?? 'v1' } : fields;
  }
}

export function fieldsOf(blocks: ReturnType<typeof loadBlocks>) {
  return Object.entries(blocks).flatMap(([variant, own]) =>
    Object.entries(own).flatMap(([block, schema]) =>
      Object.keys(schema.properties).map((key) => ({ variant, block, schema, key })),
    ),
  );
}
