import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { toYaml } from '../../../cli/io/output.ts';
import type { KubeObject } from '../../../crds/base/object.ts';
import { mergeLayers } from '../../../engines/json/merge.ts';
import { objectsOf, profiles, declarations } from '../lifecycle/fleet.ts';
import { NAME, NEW, OLD } from '../rollout/objects.ts';
import { benchCluster } from '../sentinel/fleet.ts';
import { clustersOf, releaseProfile, rollout } from './fleet.ts';

export interface Case {
  /** What `--only` matches. */
  name: string;
  /** The command's words. It runs in the directory that `writeInputs` has filled. */
  command: string;
  /** The directories whose files it parses. */
  directories?: string[];
  /** The words are for `library-caller.ts`, and name one of the library's calls. */
  isLibrary?: true;
  /** It runs with the ClusterRole `fleetwright-plan`, as in a pipeline, and not as the admin. */
  isReadOnly?: true;
  /** It runs once the ClusterLifecycles have been deleted. */
  isUndeclared?: true;
  /** Its output must match this, so that a command which does less cannot pass for a fast one. */
  prints: RegExp;
  /** The most that it may take, as a multiple of the bare client's time. */
  atMost: number;
}

export function casesFor(count: number): Case[] {
  const last = `cluster-${count - 1}\\b`;
  const [unchanged, ofHosted, ofAll] = [
    /^No changes\.$/m,
    new RegExp(`^Clusters: ${Math.floor((count + 1) / 3)} to change `, 'm'),
    new RegExp(`^Clusters: ${count} to change `, 'm'),
  ];
  const plan = (name: string, directories: string[], prints: RegExp, isReadOnly?: true): Case => {
    const command = `plan --hub-name=local-cluster -f ${directories.join(' ')}`;
    return { name, command, directories, prints, isReadOnly, atMost: prints === unchanged ? 2 : 3 };
  };
  const other = (command: string, prints: string, rest?: Partial<Case>): Case => ({
    name: command,
    command,
    prints: new RegExp(prints),
    atMost: 1.5,
    ...rest,
  });
  const library = (call: string, directories: string[], prints: string): Case =>
    other([call, ...directories].join(' '), prints, { name: `the library's ${call}`, directories, isLibrary: true });
  return [
    plan('plan, unchanged', ['profiles', 'clusters'], unchanged),
    plan('plan, more workers', ['more-workers', 'clusters'], ofHosted),
    plan('plan, more workers, read-only', ['more-workers', 'clusters'], ofHosted, true),
    plan('plan, more workers, profiles alone', ['more-workers'], ofHosted),
    plan('plan, a label for all', ['new-label', 'clusters'], ofAll),
    other('status', last),
    other('status -o json', last),
    other('status -o yaml', last),
    other('status --by-cause', 'AwaitingApproval|Admission'),
    other('status cluster-0', 'cluster-0'),
    other(`rollout status ${NAME}`, 'canary'),
    other(`rollout plan ${NAME} -o json`, last),
    other('rollout history', 'Succeeded'),
    other('render -f profiles clusters', last, { name: 'render', directories: ['profiles', 'clusters'] }),
    other('import policystack/fleet', last, { name: 'import', directories: ['policystack/fleet'] }),
    other('decide resources/all.json', 'publish', { name: 'decide', directories: ['resources'] }),
    other(`adopt --openshift-version=${OLD} -f objects`, last, { name: 'adopt -f', directories: ['objects'] }),
    library('compilePolicy', ['resources'], 'publish'),
    library('renderCluster', ['profiles', 'clusters'], `${last}: \\d+ objects`),
    library('decide', [], `${last}: \\w+ at ready`),
    other('adopt --all --hub-name=local-cluster', last, { name: 'adopt --all', isUndeclared: true }),
  ];
}

/** Writes a repository with a file for each cluster, two edits of its profiles, and the other commands' inputs. */
export async function writeInputs(root: string, count: number): Promise<void> {
  const write = async (file: string, text: string): Promise<void> => {
    await mkdir(path.dirname(path.join(root, file)), { recursive: true });
    await writeFile(path.join(root, file), text);
  };
  const writeShared = (directory: string, edited?: string, spec?: object): Promise<void> => {
    const edit = (one: KubeObject): object => (one.metadata.name === edited ? mergeLayers(one, { spec }) : one);
    return write(`${directory}/all.yaml`, toYaml([...[releaseProfile(NEW), ...profiles].map(edit), rollout()]));
  };
  await writeShared('profiles');
  await writeShared('more-workers', 'hypershift', { install: { nodePools: { workers: { replicas: 3 } } } });
  await writeShared('new-label', NAME, { labels: { team: 'shop' } });
  for (const cluster of clustersOf(count)) await write(`clusters/${cluster.metadata.name}.yaml`, toYaml([cluster]));

  const install = { platform: 'KubeVirt', credential: { namespace: 'clusters', name: 'credential' } };
  await write('policystack/values/kubevirt.yaml', toYaml([{ install }]));
  for (const [index, cluster] of declarations(count).entries()) {
    const file = `${cluster.metadata.name}.yaml`;
    const own = { nodePools: { workers: { replicas: 2 + (index % 5) } } };
    const values = { hub: 'local-cluster', version: OLD, valueFiles: ['kubevirt.yaml'], install: own };
    await write(`policystack/fleet/${file}`, toYaml([values]));
    await write(`objects/${file}`, toYaml(objectsOf(cluster).filter(({ kind }) => kind !== 'Secret')));
  }
  const resources = Array.from({ length: count }, (_, index) => benchCluster(index, Date.now()));
  await write('resources/all.json', JSON.stringify(resources));
}
